description: CUDA, FlashAttention, FlashInfer and CUTLASS on Hopper
base: typical
launched:
  value: 2022-09-20
  status: published
  source: NVIDIA's announcement that H100 was in full production
last_measured:
  value: 2026-05-20
  status: measured
  source: inferencex-runs
gemm_speed: 112.158%
expert_speed: 82.6741%
expert_read_speed: 102.498%
prompt_attention_speed: 91.1128%
decode_attention_speed: 106.187%
elementwise_speed: 82.1735%
gemm_read_speed: 111.65%
gemm_8bit_speed: 98.2451%
gemm_block_speed: 93.461%
expert_8bit_speed: 100%
expert_widened_speed: 55.0947%
narrow_expert_read_speed: 96.8257%
latent_attention_speed: 88.195%
latent_read_speed: 102.784%
sparse_attention_speed: 60.8289%
fixed_cost: '1.23737'
attention_overhead: 6.25429e-06 s
latent_overhead: 1.3686e-05 s
sparse_overhead: 3.94895e-05 s
expert_overhead: 2.74181e-05 s
collective_wait: 1.02045e-06 s
launch_cost: '1.9151'
indexer_speed: 67.2001%
indexer_overhead: 1.24025e-05 s
expert_row_speed: 128.07%
sparse_launch: 0.000274023 s
