description: What all runtimes share
kernel_time:
  value: 1
  status: published
  source: By definition
overhead_time:
  value: 1
  status: published
  source: By definition
sparse_time:
  value: 1
  status: published
  source: By definition
half_life: 7.9411e+06 s
kernel_gap: '0.737476'
overhead_gap: '0.911734'
sparse_gap: '3.00123'
