description: ROCm and AITER on CDNA 4
base: typical
launched:
  value: 2025-06-12
  status: published
  source: AMD's launch of MI355X
last_measured:
  value: 2026-08-10
  status: measured
  source: atom-runs
indexer_overhead: 4.65374e-05 s
gemm_speed: 62.8614%
expert_speed: 113.101%
expert_read_speed: 124.549%
prompt_attention_speed: 144.928%
decode_attention_speed: 102.736%
elementwise_speed: 139.072%
gemm_read_speed: 107.148%
gemm_8bit_speed: 114.467%
gemm_block_speed: 55.6746%
gemm_4bit_speed: 169.526%
expert_8bit_speed: 61.6766%
expert_4bit_speed: 127.474%
narrow_expert_read_speed: 109.448%
latent_attention_speed: 40.4096%
latent_read_speed: 77.0592%
sparse_attention_speed: 87.9941%
fixed_cost: '0.437396'
attention_overhead: 1.68453e-06 s
latent_overhead: 1.95034e-05 s
sparse_overhead: 1.0841e-05 s
expert_overhead: 2.41082e-06 s
collective_wait: 7.45632e-07 s
launch_cost: '0.893755'
indexer_speed: 70.0125%
expert_row_speed: 178.29%
sparse_launch: 0.00028263 s
expert_block_speed: 57.5423%
