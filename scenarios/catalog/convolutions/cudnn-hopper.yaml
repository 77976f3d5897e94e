description: cuDNN on Hopper
calibrated_on: [h100]
nchw_kernels: false
fp16_winograd: false
tf32_share:
  value: 50%
  status: published
  source: ml-engineering
  note: "494.7 of H100's 989.4 TFLOP/s; PyTorch's torch.backends.cudnn.allow_tf32 is on by default"
overhead:
  value: 3.48 us
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
efficiency:
  value: 71.2%
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
operand_bytes_per_clock:
  value: 209
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
nchw_share:
  value: 20%
  status: estimated
  range: [7%, 50%]
  source: miopen
  note: "near MIOpen; used only above 16 bits"
pointwise_share:
  value: 8.34%
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
step_latency:
  value: 94.5 ns
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
least_channel_bytes:
  value: 96
  status: estimated
  range: [32, 192]
  source: own-h100
  note: too few rows determine it
transpose_overhead:
  value: 2.39 us
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
transpose_efficiency:
  value: 78%
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
direct_nchw_efficiency:
  value: 4.81%
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
direct_nhwc_efficiency:
  value: 20.2%
  status: measured
  source: own-h100
  note: "fitted to 57 conv rows, with a median error of 7.2%, and 18.7% with every 5th shape family left out"
winograd_efficiency:
  value: 60%
  status: estimated
  range: [35%, 75%]
  source: miopen
  note: as MIOpen on MI60
