description: MIOpen on CDNA 2
calibrated_on: [mi250-gcd]
overhead:
  value: 6.03 us
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
efficiency:
  value: 65.8%
  status: estimated
  range: [45%, 85%]
  source: miopen
  note: too few rows determine it
operand_bytes_per_clock:
  value: 47.4
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
nchw_share:
  value: 9.7%
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
pointwise_share:
  value: 15.6%
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
step_latency:
  value: 42.8 ns
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
least_channel_bytes:
  value: 96
  status: estimated
  range: [32, 192]
  source: miopen
  note: too few rows determine it
transpose_overhead:
  value: 6.6 us
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
transpose_efficiency:
  value: 49.1%
  status: measured
  source: miopen
  note: "fitted to 39 conv rows, with a median error of 9.2%, and 11.5% with every 5th shape family left out"
direct_nchw_efficiency:
  value: 1.7%
  status: estimated
  range: [1%, 4%]
  source: miopen
  note: "no measured shape runs a direct kernel, which only limits it from above"
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: "a guess below H100; no grouped convolution was measured with MIOpen"
winograd_efficiency:
  value: 60.3%
  status: estimated
  range: [35%, 95%]
  source: miopen
  note: too few rows determine it
