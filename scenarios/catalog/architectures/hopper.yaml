description: "NVIDIA Hopper, with cuBLAS and the fused attention of PyTorch"
runtime: cuda-hopper
calibrated_on: [h100]
memory_efficiency:
  value: 82.7%
  status: measured
  source: own-h100
  note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
kernel_overhead:
  value: 3.2 us
  status: measured
  source: own-h100
  note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
matrix_rows:
  value: 16
  status: estimated
  range: [8, 64]
  source: The rows of one warp in a tensor core instruction
query_tile:
  value: 128
  status: estimated
  range: [64, 256]
  source: The usual tile of FlashAttention
gather_speed: {value: 1.5, status: estimated, range: [0.7, 3], source: Neighbouring queries choose mostly the same rows and find them cached}
scan_efficiency: {value: 8%, status: estimated, range: [3%, 20%], source: Products of 64 rows with element-wise work between them}
state_efficiency: {value: 70%, status: estimated, range: [50%, 90%], source: A little under a long read's share; each state is read and then written}
gemm:
  efficiency:
    value: 86.4%
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  efficiency_8bit:
    value: 77.5%
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  feed:
    value: 200 B
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  write_efficiency:
    value: 100%
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  exposed_share:
    value: 5.65%
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  tail_share:
    value: 16.1%
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  depth_latency:
    value: 704 ns
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
  split_latency:
    value: 7.29 us
    status: measured
    source: own-h100
    note: "fitted to 205 gemm rows, with a median error of 3.0%, and 3.8% with every 5th shape family left out"
attention:
  efficiency:
    value: 66%
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
  softmax_share:
    value: 30%
    status: estimated
    range: [15%, 45%]
    source: FlashAttention-3 runs heads of 64 at about three quarters of its rate with 128
  decode_efficiency:
    value: 89.5%
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
  overhead:
    value: 1.7 us
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
  tile_overhead:
    value: 2.04 us
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
  split_overhead:
    value: 3.03 us
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
  tail_share:
    value: 48.4%
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
  causal_imbalance:
    value: 100%
    status: measured
    source: own-h100
    note: "fitted to 31 attention rows, with a median error of 2.8%, and 3.8% with each shape family left out"
