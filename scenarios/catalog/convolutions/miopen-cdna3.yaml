description: MIOpen on CDNA 3
calibrated_on: [mi300x]
overhead: {value: 21.9 us, status: measured, source: miopen}
efficiency: {value: 48.8%, status: measured, source: miopen}
operand_bytes_per_clock: {value: 11.7, status: measured, source: miopen}
nchw_share: {value: 12.8%, status: measured, source: miopen}
pointwise_share: {value: 47.9%, status: measured, source: miopen}
step_latency: {value: 66.1 ns, status: measured, source: miopen}
least_channel_bytes:
  value: 96
  status: estimated
  range: [16, 128]
  source: own-h100
  note: as cuDNN on H100; at the least one vector load
transpose_overhead: {value: 1.94 us, status: measured, source: miopen}
transpose_efficiency: {value: 44.8%, status: measured, source: miopen}
direct_nchw_efficiency: {value: 3.82%, status: measured, source: miopen}
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: a guess below H100; no grouped convolution was measured with MIOpen
winograd_efficiency: {value: 89.5%, status: measured, source: miopen}
