description: ROCm and AITER on CDNA 5, as on CDNA 4 but for what it states
base: rocm-cdna4
launched:
  value: 2026-07-23
  status: published
  source: AMD's launch of MI455X
last_measured:
  value: 2026-11-28
  status: measured
  source: atom-mi455x
kernel_time: '1'
overhead_time: '1'
sparse_time: '4.82208'
indexer_speed: 54.1934%
launch_cost: '2.00647'
