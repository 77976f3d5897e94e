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
gemm_speed: 112.424%
expert_speed: 86.8692%
expert_read_speed: 83.8949%
prompt_attention_speed: 100.146%
decode_attention_speed: 125.507%
elementwise_speed: 71.4522%
gemm_read_speed: 105.048%
gemm_8bit_speed: 86.7177%
gemm_block_speed: 97.1522%
gemm_4bit_speed: 82.8845%
expert_8bit_speed: 136.071%
expert_4bit_speed: 71.1417%
expert_widened_speed: 70.4383%
narrow_expert_read_speed: 149.322%
latent_attention_speed: 103.837%
latent_read_speed: 74.5205%
fixed_cost: '1.17016'
attention_overhead: 2.43586e-06 s
latent_overhead: 1.09069e-05 s
expert_overhead: 4.45293e-06 s
collective_wait: 5.56178e-07 s
launch_cost: '1.51682'
expert_row_speed: 56.2347%
expert_block_speed: 35.4667%
