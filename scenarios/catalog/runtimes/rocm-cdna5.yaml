description: "ROCm and AITER on CDNA 5, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: {value: 2026-07-23, status: published, source: "AMD's launch of MI455X"}
last_measured: {value: 2026-11-28, status: measured, source: atom-mi455x}
sparse_time:
  value: 4.97
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1, 5.87]
indexer_speed:
  value: 46.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [40.4%, 100%]
launch_cost:
  value: 2.11
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.56, 2.8]
