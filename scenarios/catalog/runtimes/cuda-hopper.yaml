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
gemm_speed: 112.923%
expert_speed: 80.5483%
expert_read_speed: 101.946%
prompt_attention_speed: 90.8202%
decode_attention_speed: 108.561%
elementwise_speed: 81.3803%
gemm_read_speed: 111.67%
gemm_8bit_speed: 98.2939%
gemm_block_speed: 93.4907%
expert_8bit_speed: 101.194%
expert_widened_speed: 52.8855%
narrow_expert_read_speed: 97.3235%
latent_attention_speed: 89.0581%
latent_read_speed: 104.125%
sparse_attention_speed: 61.2028%
fixed_cost: '1.23124'
attention_overhead: 6.2556e-06 s
latent_overhead: 1.35554e-05 s
sparse_overhead: 3.95435e-05 s
expert_overhead: 2.73844e-05 s
collective_wait: 1.03319e-06 s
launch_cost: '1.90514'
indexer_speed: 67.2746%
indexer_overhead: 1.24148e-05 s
expert_row_speed: 129.341%
sparse_launch: 0.000274885 s
expert_block_speed: 50.5971%
