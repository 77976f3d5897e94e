description: AMD CDNA 4, with AITER's tuned kernels
calibrated_on: [mi355x]
memory_efficiency: {value: 78.7%, status: measured, source: aiter}
kernel_overhead: {value: 3.52 us, status: measured, source: aiter}
matrix_rows: {value: 16, status: published, source: cdna4}
query_tile:
  value: 256
  status: estimated
  range: [128, 256]
  source: aiter
  note: its times rise in steps of 256 queries for each unit
gemm:
  efficiency: {value: 69.2%, status: measured, source: aiter}
  efficiency_8bit: {value: 57.1%, status: measured, source: aiter}
  efficiency_4bit: {value: 63.1%, status: measured, source: aiter}
  feed: {value: 27 B, status: measured, source: aiter}
  write_efficiency: {value: 55.5%, status: measured, source: aiter}
  exposed_share: {value: 36.6%, status: measured, source: aiter}
  tail_share: {value: 43.9%, status: measured, source: aiter}
  depth_latency: {value: 2.13 us, status: measured, source: aiter}
  split_latency: {value: 7.93 us, status: measured, source: aiter}
attention:
  efficiency: {value: 59.4%, status: measured, source: aiter}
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
    note: as the weights of a matrix product; decode is not measured
  overhead: {value: 0.825 us, status: measured, source: aiter}
  tile_overhead: {value: 10.5 us, status: measured, source: aiter}
  split_overhead: {value: 3 us, status: estimated, range: [2 us, 6 us], source: own-h100, note: as Hopper}
  tail_share: {value: 50%, status: estimated, range: [0%, 100%], source: own-h100, note: as Hopper and CDNA 3}
  causal_imbalance: {value: 35.2%, status: measured, source: aiter}
