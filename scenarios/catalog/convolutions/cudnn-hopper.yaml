description: cuDNN on Hopper
calibrated_on: [h100]
nchw_kernels: false
fp16_winograd: false
overhead: {value: 3.47 us, status: measured, source: own-h100}
efficiency: {value: 71.1%, status: measured, source: own-h100}
operand_bytes_per_clock: {value: 227, status: measured, source: own-h100}
nchw_share:
  value: 20%
  status: estimated
  range: [7%, 50%]
  source: miopen
  note: near MIOpen; used only above 16 bits
pointwise_share: {value: 7.63%, status: measured, source: own-h100}
step_latency: {value: 95 ns, status: measured, source: own-h100}
least_channel_bytes: {value: 96, status: measured, source: own-h100}
transpose_overhead: {value: 2.4 us, status: measured, source: own-h100}
transpose_efficiency: {value: 78.9%, status: measured, source: own-h100}
direct_nchw_efficiency: {value: 4.81%, status: measured, source: own-h100}
direct_nhwc_efficiency: {value: 20.2%, status: measured, source: own-h100}
winograd_efficiency:
  value: 60%
  status: estimated
  range: [35%, 75%]
  source: miopen
  note: as MIOpen on MI60
