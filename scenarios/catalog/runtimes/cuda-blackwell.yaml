description: "CUDA, FlashInfer and TensorRT-LLM's kernels on Blackwell and Blackwell Ultra"
base: typical
launched:
  value: 2025-02-01
  status: estimated
  source: When cloud providers first offered it
last_measured: {value: 2026-06-11, status: measured, source: inferencex-runs}
gemm_speed:
  value: 108%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [105%, 132%]
expert_speed:
  value: 86%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [82.4%, 90.3%]
expert_read_speed:
  value: 80.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [76.7%, 84.9%]
prompt_attention_speed:
  value: 107%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [101%, 110%]
decode_attention_speed:
  value: 112%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [104%, 113%]
elementwise_speed:
  value: 79.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [75.3%, 88.2%]
gemm_read_speed:
  value: 104%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [101%, 108%]
gemm_8bit_speed:
  value: 86.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [84.2%, 91.9%]
gemm_block_speed:
  value: 95.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [86.2%, 97.4%]
gemm_4bit_speed:
  value: 84.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [80.5%, 89.8%]
expert_8bit_speed:
  value: 103%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [81.7%, 106%]
expert_4bit_speed:
  value: 69%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [67.6%, 74.9%]
expert_widened_speed:
  value: 67.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [65.4%, 72.4%]
narrow_expert_read_speed:
  value: 143%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [128%, 149%]
latent_attention_speed:
  value: 112%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [111%, 116%]
latent_read_speed:
  value: 79%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [76.2%, 89.6%]
fixed_cost:
  value: 1.11
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.983, 1.13]
attention_overhead:
  value: 2.67 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [2.27 us, 3.5 us]
latent_overhead:
  value: 10 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [7.85 us, 10.8 us]
expert_overhead:
  value: 4.46 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [4.19 us, 4.95 us]
collective_wait:
  value: 632 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [608 ns, 667 ns]
launch_cost:
  value: 1.56
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.788, 1.7]
expert_row_speed:
  value: 59.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [49.9%, 81.9%]
expert_block_speed:
  value: 31%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [31%, 43.5%]
