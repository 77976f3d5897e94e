description: What all runtimes share
kernel_time: {value: 1, status: published, source: By definition}
overhead_time: {value: 1, status: published, source: By definition}
sparse_time: {value: 1, status: published, source: By definition}
half_life:
  value: 209 d
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [182 d, 230 d]
kernel_gap:
  value: 0.943
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.856, 0.99]
overhead_gap:
  value: 0.691
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.662, 0.742]
sparse_gap:
  value: 3.04
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [2.95, 3.14]
