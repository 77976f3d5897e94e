description: NVIDIA Hopper, with cuBLAS and the fused attention of PyTorch
calibrated_on: [h100]
memory_efficiency: {value: 82.6%, status: measured, source: own-h100}
kernel_overhead: {value: 3.2 us, status: measured, source: own-h100}
matrix_rows: {value: 16, status: estimated, range: [8, 64], source: The rows of one warp in a tensor core instruction}
query_tile: {value: 128, status: estimated, range: [64, 256], source: The usual tile of FlashAttention}
gemm:
  efficiency: {value: 86.3%, status: measured, source: own-h100}
  efficiency_8bit: {value: 77.4%, status: measured, source: own-h100}
  feed: {value: 202 B, status: measured, source: own-h100}
  write_efficiency: {value: 100%, status: measured, source: own-h100}
  exposed_share: {value: 5.35%, status: measured, source: own-h100}
  tail_share: {value: 15.4%, status: measured, source: own-h100}
  depth_latency: {value: 0.704 us, status: measured, source: own-h100}
  split_latency: {value: 7.3 us, status: measured, source: own-h100}
attention:
  efficiency: {value: 66%, status: measured, source: own-h100}
  softmax_share:
    value: 30%
    status: estimated
    range: [15%, 45%]
    source: FlashAttention-3 runs heads of 64 at about three quarters of its rate with 128
  decode_efficiency: {value: 89.5%, status: measured, source: own-h100}
  overhead: {value: 1.73 us, status: measured, source: own-h100}
  tile_overhead: {value: 1.99 us, status: measured, source: own-h100}
  split_overhead: {value: 3 us, status: measured, source: own-h100}
  tail_share: {value: 48.6%, status: measured, source: own-h100}
  causal_imbalance: {value: 100%, status: measured, source: own-h100}
