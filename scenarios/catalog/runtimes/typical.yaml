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
half_life: 8.118e+06 s
kernel_gap: '0.746979'
overhead_gap: '0.876484'
sparse_gap: '3.01189'
