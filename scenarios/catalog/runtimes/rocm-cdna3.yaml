description: "ROCm and AITER on CDNA 3, as on CDNA 4 but for what it states"
base: rocm-cdna4
launched: {value: 2023-12-06, status: published, source: "AMD's launch of MI300X"}
last_measured: {value: 2026-05-18, status: measured, source: atom-runs}
kernel_time:
  value: 1.43
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1, 1.49]
overhead_time:
  value: 2.78
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1, 3.38]
