description: MIOpen on Vega 20
calibrated_on: [mi60]
nhwc_kernels: false
overhead: {value: 14.3 us, status: measured, source: miopen}
efficiency: {value: 57.3%, status: measured, source: miopen}
operand_bytes_per_clock: {value: 12.9, status: measured, source: miopen}
nchw_share: {value: 19.9%, status: measured, source: miopen}
pointwise_share: {value: 31.5%, status: measured, source: miopen}
step_latency: {value: 967 ns, status: measured, source: miopen}
transpose_overhead:
  value: 3 us
  status: estimated
  range: [2 us, 15 us]
  source: miopen
  note: as on later architectures
transpose_efficiency:
  value: 70%
  status: estimated
  range: [30%, 90%]
  source: own-h100
  note: between MIOpen on later architectures and cuDNN
direct_nchw_efficiency: {value: 2.64%, status: measured, source: miopen}
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: a guess below H100; no grouped convolution was measured with MIOpen
winograd_efficiency: {value: 57.3%, status: measured, source: miopen}
