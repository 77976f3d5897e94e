description: cuDNN on Blackwell
nchw_kernels: false
fp16_winograd: false
tf32_share:
  value: 50%
  status: published
  source: lockwood
  note: "second-hand; 1,250 of GB200's 2,500 TFLOP/s; PyTorch's torch.backends.cudnn.allow_tf32 is on by default"
overhead:
  value: 3.5 us
  status: estimated
  range: [3 us, 6 us]
  source: own-h100
  note: as H100
efficiency:
  value: 62%
  status: estimated
  range: [45%, 75%]
  source: own-h100
  note: a little below H100, since tiles must be larger to fill the matrix units
operand_bytes_per_clock:
  value: 227
  status: estimated
  range: [110, 450]
  source: own-h100
  note: as H100, within a factor of two
nchw_share:
  value: 20%
  status: estimated
  range: [7%, 50%]
  source: miopen
  note: near MIOpen; used only above 16 bits
pointwise_share:
  value: 7.63%
  status: estimated
  range: [3.8%, 15%]
  source: own-h100
  note: as H100, within a factor of two
step_latency:
  value: 95 ns
  status: estimated
  range: [48 ns, 190 ns]
  source: own-h100
  note: as H100, within a factor of two
least_channel_bytes:
  value: 96
  status: estimated
  range: [48, 190]
  source: own-h100
  note: as H100, within a factor of two
transpose_overhead:
  value: 2.4 us
  status: estimated
  range: [1.2 us, 4.8 us]
  source: own-h100
  note: as H100, within a factor of two
transpose_efficiency:
  value: 78.9%
  status: estimated
  range: [39%, 100%]
  source: own-h100
  note: as H100, within a factor of two
direct_nchw_efficiency:
  value: 4.81%
  status: estimated
  range: [2.4%, 9.6%]
  source: own-h100
  note: as H100, within a factor of two
direct_nhwc_efficiency:
  value: 20.2%
  status: estimated
  range: [10%, 40%]
  source: own-h100
  note: as H100, within a factor of two
winograd_efficiency:
  value: 60%
  status: estimated
  range: [35%, 75%]
  source: miopen
  note: as MIOpen on MI60
