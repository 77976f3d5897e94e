description: ROCm and AITER on CDNA 4
base: typical
launched: {value: 2025-06-12, status: published, source: "AMD's launch of MI355X"}
last_measured: {value: 2026-08-10, status: measured, source: atom-runs}
indexer_overhead:
  value: 49.4 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [16.6 us, 53.7 us]
gemm_speed:
  value: 72.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [68%, 87.4%]
expert_speed:
  value: 102%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [96.8%, 109%]
expert_read_speed:
  value: 118%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [113%, 148%]
prompt_attention_speed:
  value: 116%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [101%, 121%]
decode_attention_speed:
  value: 94.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [68%, 114%]
elementwise_speed:
  value: 99.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [92.4%, 103%]
gemm_read_speed:
  value: 104%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [92.6%, 156%]
gemm_8bit_speed:
  value: 109%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [95.6%, 120%]
gemm_block_speed:
  value: 60.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [57.4%, 69.5%]
gemm_4bit_speed:
  value: 180%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [108%, 196%]
expert_8bit_speed:
  value: 68.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [65.1%, 92.7%]
expert_4bit_speed:
  value: 121%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [92.5%, 121%]
narrow_expert_read_speed:
  value: 115%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [65.1%, 125%]
latent_attention_speed:
  value: 39.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [34.5%, 81.8%]
latent_read_speed:
  value: 80.5%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [72.7%, 124%]
sparse_attention_speed:
  value: 96.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [71.8%, 100%]
fixed_cost:
  value: 0.423
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.376, 0.734]
attention_overhead:
  value: 1.69 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.69 us, 3.11 us]
latent_overhead:
  value: 22.7 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [13 us, 28.7 us]
sparse_overhead:
  value: 9.93 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [9.3 us, 27.3 us]
expert_overhead:
  value: 3.15 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [3.15 us, 3.91 us]
collective_wait:
  value: 719 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [644 ns, 949 ns]
launch_cost:
  value: 1.02
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.796, 1.15]
indexer_speed:
  value: 69.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [64.3%, 76.3%]
expert_row_speed:
  value: 187%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [141%, 200%]
sparse_launch:
  value: 267 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [194 us, 288 us]
expert_block_speed:
  value: 60.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [44.7%, 77.1%]
