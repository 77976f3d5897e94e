description: "ROCm and AITER on CDNA 5, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: {value: 2026-07-23, status: published, source: "AMD's launch of MI455X"}
last_measured: {value: 2026-11-28, status: measured, source: atom-mi455x}
kernel_time:
  value: 1
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1, 1.64]
overhead_time:
  value: 1
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1, 1]
sparse_time:
  value: 5.73
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1, 6.93]
indexer_speed:
  value: 15.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.978%, 90.9%]
