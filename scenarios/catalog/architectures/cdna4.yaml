description: "AMD CDNA 4, with AITER's tuned kernels"
runtime: rocm-cdna4
calibrated_on: [mi355x]
memory_efficiency:
  value: 78.7%
  status: measured
  source: aiter
  note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
kernel_overhead:
  value: 3.4 us
  status: measured
  source: aiter
  note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
matrix_rows: {value: 16, status: published, source: cdna4}
query_tile:
  value: 256
  status: estimated
  range: [128, 256]
  source: aiter
  note: its times rise in steps of 256 queries for each unit
gather_speed: {value: 1.5, status: estimated, range: [0.7, 3], source: Neighbouring queries choose mostly the same rows and find them cached}
scan_efficiency: {value: 8%, status: estimated, range: [3%, 20%], source: Products of 64 rows with element-wise work between them}
state_efficiency: {value: 70%, status: estimated, range: [50%, 90%], source: A little under a long read's share; each state is read and then written}
gemm:
  efficiency:
    value: 69.3%
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  efficiency_8bit:
    value: 57.1%
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  efficiency_4bit:
    value: 63.3%
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  feed:
    value: 27.5 B
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  write_efficiency:
    value: 55.2%
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  exposed_share:
    value: 40.3%
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  tail_share:
    value: 45.6%
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  depth_latency:
    value: 2.16 us
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
  split_latency:
    value: 8.02 us
    status: measured
    source: aiter
    note: "fitted to 134 gemm rows, with a median error of 4.9%, and 6.7% with every 5th shape family left out"
attention:
  efficiency:
    value: 59.4%
    status: measured
    source: aiter
    note: "fitted to 39 attention rows, with a median error of 2.9%, and 3.6% with each shape family left out"
  softmax_share:
    value: 30%
    status: estimated
    range: [15%, 45%]
    source: FlashAttention-3 runs heads of 64 at about three quarters of its rate with 128
  decode_efficiency:
    value: 78%
    status: estimated
    range: [55%, 90%]
    source: aiter
    note: "as the weights of a matrix product; decode is not measured"
  overhead:
    value: 941 ns
    status: measured
    source: aiter
    note: "fitted to 39 attention rows, with a median error of 2.9%, and 3.6% with each shape family left out"
  tile_overhead:
    value: 10.5 us
    status: measured
    source: aiter
    note: "fitted to 39 attention rows, with a median error of 2.9%, and 3.6% with each shape family left out"
  split_overhead:
    value: 3 us
    status: estimated
    range: [2 us, 6 us]
    source: own-h100
    note: as Hopper
  tail_share:
    value: 50%
    status: estimated
    range: [0%, 100%]
    source: own-h100
    note: as Hopper and CDNA 3
  causal_imbalance:
    value: 35.6%
    status: measured
    source: aiter
    note: "fitted to 39 attention rows, with a median error of 2.9%, and 3.6% with each shape family left out"
