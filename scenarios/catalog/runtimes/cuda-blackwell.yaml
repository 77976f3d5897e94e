description: CUDA, FlashInfer and TensorRT-LLM's kernels on Blackwell and Blackwell
  Ultra
base: typical
launched:
  value: 2025-02-01
  status: estimated
  source: When cloud providers first offered it
last_measured:
  value: 2026-06-11
  status: measured
  source: inferencex-runs
gemm_speed: 113.654%
expert_speed: 91.1232%
expert_read_speed: 83.3016%
prompt_attention_speed: 99.5494%
decode_attention_speed: 127.527%
elementwise_speed: 71.8781%
gemm_read_speed: 104.5%
gemm_8bit_speed: 86.0774%
gemm_block_speed: 96.1726%
gemm_4bit_speed: 81.9606%
expert_8bit_speed: 115.472%
expert_4bit_speed: 67.2614%
expert_widened_speed: 65.3846%
narrow_expert_read_speed: 150.168%
latent_attention_speed: 102.055%
latent_read_speed: 76.432%
fixed_cost: '1.16426'
attention_overhead: 2.42928e-06 s
latent_overhead: 1.09865e-05 s
expert_overhead: 4.48986e-06 s
collective_wait: 5.59424e-07 s
launch_cost: '1.52146'
expert_row_speed: 57.3287%
expert_block_speed: 29.2323%
