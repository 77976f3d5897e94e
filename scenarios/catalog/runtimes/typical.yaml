description: What all runtimes share
kernel_time: {value: 1, status: published, source: By definition}
overhead_time: {value: 1, status: published, source: By definition}
sparse_time: {value: 1, status: published, source: By definition}
half_life:
  value: 90 d
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [82 d, 110 d]
kernel_gap:
  value: 0.741
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.715, 0.808]
overhead_gap:
  value: 0.87
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.837, 0.913]
sparse_gap:
  value: 3.02
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [2.96, 3.04]
