description: "CUDA, FlashAttention, FlashInfer and CUTLASS on Hopper"
base: typical
launched:
  value: 2022-09-20
  status: published
  source: "NVIDIA's announcement that H100 was in full production"
last_measured: {value: 2026-05-20, status: measured, source: inferencex-runs}
gemm_speed:
  value: 109%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [84%, 113%]
expert_speed:
  value: 78%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [74.5%, 90.6%]
expert_read_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [96.3%, 104%]
prompt_attention_speed:
  value: 99%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [93.6%, 103%]
decode_attention_speed:
  value: 97.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [91.2%, 103%]
elementwise_speed:
  value: 91.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [89.6%, 97.4%]
gemm_read_speed:
  value: 111%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [110%, 114%]
gemm_8bit_speed:
  value: 98%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [96.1%, 103%]
gemm_block_speed:
  value: 93.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [52.5%, 96.9%]
expert_8bit_speed:
  value: 102%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [93.7%, 123%]
expert_widened_speed:
  value: 52%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [45.5%, 60.8%]
narrow_expert_read_speed:
  value: 94.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [69.2%, 110%]
latent_attention_speed:
  value: 86.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [83.5%, 90.1%]
latent_read_speed:
  value: 96.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [89.7%, 105%]
sparse_attention_speed:
  value: 65.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [64.3%, 71.1%]
fixed_cost:
  value: 1.26
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.12, 1.4]
attention_overhead:
  value: 6.35 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [5.37 us, 6.85 us]
latent_overhead:
  value: 12.5 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [10.9 us, 13 us]
sparse_overhead:
  value: 29.9 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [20 us, 30.9 us]
expert_overhead:
  value: 26.4 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [16.9 us, 26.4 us]
collective_wait:
  value: 654 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [654 ns, 1.07 us]
launch_cost:
  value: 1.96
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.865, 2.08]
indexer_speed:
  value: 68.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [68.5%, 70%]
indexer_overhead:
  value: 11.2 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [10 us, 11.5 us]
expert_row_speed:
  value: 105%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [72.2%, 134%]
sparse_launch:
  value: 294 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [293 us, 300 us]
expert_block_speed:
  value: 51.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [46.9%, 61.6%]
