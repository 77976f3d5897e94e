description: "ROCm and AITER on CDNA 4"
base: typical
launched: 2025-06-12
last_measured: 2026-08-10
indexer_overhead: 10.5 us
gemm_speed: 72.1%
expert_speed: 105%
expert_read_speed: 150%
prompt_attention_speed: 200%
decode_attention_speed: 142%
elementwise_speed: 161%
gemm_read_speed: 113%
gemm_8bit_speed: 119%
gemm_block_speed: 55.1%
gemm_4bit_speed: 174%
expert_8bit_speed: 58.2%
expert_4bit_speed: 112%
narrow_expert_read_speed: 105%
latent_attention_speed: 83%
latent_read_speed: 55.6%
sparse_attention_speed: 72.8%
fixed_cost: 0.467
attention_overhead: 2.26 us
latent_overhead: 12.6 us
sparse_overhead: 24.4 us
expert_overhead: 3.44 us
collective_wait: 0.722 us
launch_cost: 1.06
