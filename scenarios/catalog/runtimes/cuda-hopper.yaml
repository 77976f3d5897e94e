description: "CUDA, FlashAttention, FlashInfer and CUTLASS on Hopper"
base: typical
launched: 2022-09-20
last_measured: 2026-05-20
gemm_speed: 127%
expert_speed: 76.2%
expert_read_speed: 107%
prompt_attention_speed: 92.7%
decode_attention_speed: 124%
elementwise_speed: 175%
gemm_read_speed: 105%
gemm_8bit_speed: 83.6%
gemm_block_speed: 100%
expert_8bit_speed: 22.9%
expert_widened_speed: 171%
narrow_expert_read_speed: 101%
latent_attention_speed: 82.7%
latent_read_speed: 100%
sparse_attention_speed: 54%
fixed_cost: 1.03
attention_overhead: 3.52 us
latent_overhead: 11.8 us
sparse_overhead: 22.8 us
expert_overhead: 9.76 us
collective_wait: 0.746 us
launch_cost: 1.66
