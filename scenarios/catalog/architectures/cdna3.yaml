description: "AMD CDNA 3, with AITER's tuned kernels"
runtime: rocm-cdna3
calibrated_on: [mi300x]
memory_efficiency:
  value: 76%
  status: measured
  source: amd-acceptance
  note: the mean of five stream kernels
kernel_overhead:
  value: 4.15 us
  status: measured
  source: mi300x-gemm
  note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
matrix_rows: {value: 16, status: published, source: cdna3}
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
    value: 52%
    status: measured
    source: ml-engineering
    note: gives the 668 TFLOP/s of the best BF16 shape on MI300X
  efficiency_8bit:
    value: 46.9%
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
  feed:
    value: 97.6 B
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
  write_efficiency:
    value: 100%
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
  exposed_share:
    value: 42.9%
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
  tail_share:
    value: 12.4%
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
  depth_latency:
    value: 2.32 us
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
  split_latency:
    value: 11.6 us
    status: measured
    source: mi300x-gemm
    note: "fitted to 21 gemm rows, with a median error of 4.7%, and 12.6% with every 5th shape family left out"
attention:
  efficiency:
    value: 45.7%
    status: measured
    source: aiter
    note: "fitted to 24 attention rows, with a median error of 2.4%, and 2.0% with each shape family left out"
  softmax_share:
    value: 30%
    status: estimated
    range: [15%, 45%]
    source: FlashAttention-3 runs heads of 64 at about three quarters of its rate with 128
  decode_efficiency:
    value: 76%
    status: estimated
    range: [55%, 85%]
    source: amd-acceptance
    note: "as stream kernels; decode is not measured"
  overhead:
    value: 1.19 us
    status: measured
    source: aiter
    note: "fitted to 24 attention rows, with a median error of 2.4%, and 2.0% with each shape family left out"
  tile_overhead:
    value: 7.41 us
    status: measured
    source: aiter
    note: "fitted to 24 attention rows, with a median error of 2.4%, and 2.0% with each shape family left out"
  split_overhead:
    value: 3 us
    status: estimated
    range: [2 us, 6 us]
    source: own-h100
    note: as Hopper
  tail_share:
    value: 48.5%
    status: measured
    source: aiter
    note: "fitted to 24 attention rows, with a median error of 2.4%, and 2.0% with each shape family left out"
  causal_imbalance:
    value: 100%
    status: measured
    source: aiter
    note: "fitted to 24 attention rows, with a median error of 2.4%, and 2.0% with each shape family left out"
