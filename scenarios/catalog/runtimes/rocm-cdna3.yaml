description: "ROCm and AITER on CDNA 3, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: {value: 2023-12-06, status: published, source: "AMD's launch of MI300X"}
last_measured: {value: 2026-05-18, status: measured, source: atom-runs}
kernel_time:
  value: 1.79
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.46, 1.83]
overhead_time:
  value: 2.32
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1, 2.76]
gemm_speed:
  value: 189%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [146%, 200%]
