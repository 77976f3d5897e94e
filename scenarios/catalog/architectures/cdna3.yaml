description: AMD CDNA 3, with AITER's tuned kernels
calibrated_on: [mi300x]
memory_efficiency: {value: 76%, status: measured, source: amd-acceptance, note: the mean of five stream kernels}
kernel_overhead: {value: 4.08 us, status: measured, source: mi300x-gemm}
matrix_rows: {value: 16, status: published, source: cdna3}
query_tile:
  value: 256
  status: estimated
  range: [128, 256]
  source: aiter
  note: its times rise in steps of 256 queries for each unit
gemm:
  efficiency:
    value: 52%
    status: measured
    source: ml-engineering
    note: gives the 668 TFLOP/s of the best BF16 shape on MI300X
  efficiency_8bit: {value: 47%, status: measured, source: mi300x-gemm}
  feed: {value: 102 B, status: measured, source: mi300x-gemm}
  write_efficiency: {value: 79.9%, status: measured, source: mi300x-gemm}
  exposed_share: {value: 28.9%, status: measured, source: mi300x-gemm}
  tail_share: {value: 12.5%, status: measured, source: mi300x-gemm}
  depth_latency: {value: 2.42 us, status: measured, source: mi300x-gemm}
  split_latency: {value: 12.1 us, status: measured, source: mi300x-gemm}
attention:
  efficiency: {value: 45.8%, status: measured, source: aiter}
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
    note: as stream kernels; decode is not measured
  overhead: {value: 1.12 us, status: measured, source: aiter}
  tile_overhead: {value: 7.48 us, status: measured, source: aiter}
  split_overhead: {value: 3 us, status: estimated, range: [2 us, 6 us], source: own-h100, note: as Hopper}
  tail_share: {value: 48.5%, status: measured, source: aiter}
  causal_imbalance: {value: 100%, status: measured, source: aiter}
