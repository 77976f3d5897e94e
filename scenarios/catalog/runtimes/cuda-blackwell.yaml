description: "CUDA, FlashInfer and TensorRT-LLM's kernels on Blackwell and Blackwell Ultra"
base: typical
launched: 2025-02-01
last_measured: 2026-06-11
indexer_overhead: 5.92 us
gemm_speed: 118%
expert_speed: 200%
expert_read_speed: 96.3%
prompt_attention_speed: 95.5%
decode_attention_speed: 143%
elementwise_speed: 43.1%
gemm_read_speed: 110%
gemm_8bit_speed: 121%
gemm_block_speed: 45.6%
gemm_4bit_speed: 106%
expert_8bit_speed: 200%
expert_4bit_speed: 60.6%
expert_widened_speed: 91%
narrow_expert_read_speed: 153%
latent_attention_speed: 84.7%
latent_read_speed: 81.9%
fixed_cost: 0.767
attention_overhead: 1.86 us
latent_overhead: 8.46 us
sparse_overhead: 11.8 us
expert_overhead: 3.41 us
collective_wait: 0.517 us
launch_cost: 1.47
