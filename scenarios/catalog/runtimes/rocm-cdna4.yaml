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
indexer_overhead: 4.80128e-05 s
gemm_speed: 61.5116%
expert_speed: 113.853%
expert_read_speed: 126.361%
prompt_attention_speed: 143.828%
decode_attention_speed: 101.508%
elementwise_speed: 141.348%
gemm_read_speed: 105.778%
gemm_8bit_speed: 115.814%
gemm_block_speed: 55.9513%
gemm_4bit_speed: 169.64%
expert_8bit_speed: 70.2497%
expert_4bit_speed: 129.675%
narrow_expert_read_speed: 114.117%
latent_attention_speed: 41.2929%
latent_read_speed: 78.937%
sparse_attention_speed: 88.3356%
fixed_cost: '0.40411'
attention_overhead: 1.70704e-06 s
latent_overhead: 1.99841e-05 s
sparse_overhead: 1.06724e-05 s
expert_overhead: 2.50351e-06 s
collective_wait: 7.78857e-07 s
launch_cost: '0.884906'
indexer_speed: 70.0705%
expert_row_speed: 177.887%
sparse_launch: 0.000282398 s
expert_block_speed: 79.7247%
