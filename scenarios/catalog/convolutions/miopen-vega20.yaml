description: MIOpen on Vega 20
calibrated_on: [mi60]
nhwc_kernels: false
overhead:
  value: 14.3 us
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
efficiency:
  value: 58.8%
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
operand_bytes_per_clock:
  value: 15.1
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
nchw_share:
  value: 19.9%
  status: estimated
  range: [5%, 40%]
  source: miopen
  note: too few rows determine it
pointwise_share:
  value: 25%
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
step_latency:
  value: 907 ns
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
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
direct_nchw_efficiency:
  value: 2.68%
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: "a guess below H100; no grouped convolution was measured with MIOpen"
winograd_efficiency:
  value: 57.6%
  status: measured
  source: miopen
  note: "fitted to 46 conv rows, with a median error of 14.7%, and 18.1% with every 5th shape family left out"
