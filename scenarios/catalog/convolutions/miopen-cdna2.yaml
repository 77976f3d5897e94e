description: MIOpen on CDNA 2
calibrated_on: [mi250-gcd]
overhead: {value: 5.86 us, status: measured, source: miopen}
efficiency: {value: 65.8%, status: measured, source: miopen}
operand_bytes_per_clock: {value: 28.3, status: measured, source: miopen}
nchw_share: {value: 16.1%, status: measured, source: miopen}
pointwise_share: {value: 25.5%, status: measured, source: miopen}
step_latency: {value: 67.4 ns, status: measured, source: miopen}
least_channel_bytes: {value: 96, status: measured, source: miopen}
transpose_overhead: {value: 3.39 us, status: measured, source: miopen}
transpose_efficiency: {value: 46.7%, status: measured, source: miopen}
direct_nchw_efficiency:
  value: 1.7%
  status: estimated
  range: [1%, 4%]
  source: miopen
  note: no measured shape runs a direct kernel, which only limits it from above
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: a guess below H100; no grouped convolution was measured with MIOpen
winograd_efficiency: {value: 60.3%, status: measured, source: miopen}
