description: MIOpen on CDNA 5
overhead:
  value: 8 us
  status: estimated
  range: [2 us, 22 us]
  source: miopen
  note: between MI250 and MI300X; a bare kernel costs 1.3 us
efficiency:
  value: 45%
  status: estimated
  range: [20%, 60%]
  source: miopen
  note: near MI300X; at best what a large GEMM reaches
operand_bytes_per_clock:
  value: 36
  status: estimated
  range: [12, 88]
  source: miopen
  note: between MI300X and the 88 that the published L2 bandwidth gives each unit
nchw_share:
  value: 12.8%
  status: estimated
  range: [6.4%, 26%]
  source: miopen
  note: as MI300X, within a factor of two
pointwise_share:
  value: 47.9%
  status: estimated
  range: [24%, 96%]
  source: miopen
  note: as MI300X, within a factor of two
step_latency:
  value: 66.1 ns
  status: estimated
  range: [33 ns, 130 ns]
  source: miopen
  note: as MI300X, within a factor of two
least_channel_bytes:
  value: 96
  status: estimated
  range: [16, 128]
  source: own-h100
  note: as cuDNN on H100; at the least one vector load
transpose_overhead:
  value: 1.94 us
  status: estimated
  range: [0.97 us, 3.9 us]
  source: miopen
  note: as MI300X, within a factor of two
transpose_efficiency:
  value: 44.8%
  status: estimated
  range: [22%, 90%]
  source: miopen
  note: as MI300X, within a factor of two
direct_nchw_efficiency:
  value: 3.82%
  status: estimated
  range: [1.9%, 7.6%]
  source: miopen
  note: as MI300X, within a factor of two
direct_nhwc_efficiency:
  value: 12%
  status: estimated
  range: [2%, 25%]
  source: own-h100
  note: a guess below H100; no grouped convolution was measured with MIOpen
winograd_efficiency:
  value: 89.5%
  status: estimated
  range: [45%, 100%]
  source: miopen
  note: as MI300X, within a factor of two
