description: MIOpen on CDNA 3
calibrated_on: [mi300x]
overhead:
  value: 21.7 us
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
efficiency:
  value: 42.7%
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
operand_bytes_per_clock:
  value: 11.8
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
nchw_share:
  value: 12.8%
  status: estimated
  range: [5%, 40%]
  source: miopen
  note: too few rows determine it
pointwise_share:
  value: 46.2%
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
step_latency:
  value: 64.3 ns
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
least_channel_bytes:
  value: 96
  status: estimated
  range: [16, 128]
  source: own-h100
  note: "as cuDNN on H100; at the least one vector load"
transpose_overhead:
  value: 2.5 us
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
transpose_efficiency:
  value: 60.8%
  status: measured
  source: miopen
  note: "fitted to 58 conv rows, with a median error of 13.3%, and 15.0% with every 5th shape family left out"
direct_nchw_efficiency:
  value: 3.82%
  status: estimated
  range: [1%, 8%]
  source: miopen
  note: too few rows determine it
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: "a guess below H100; no grouped convolution was measured with MIOpen"
winograd_efficiency:
  value: 89.5%
  status: estimated
  range: [35%, 95%]
  source: miopen
  note: too few rows determine it
