description: AMD CDNA 2, from its successors and stream kernels
runtime: rocm-cdna3
memory_efficiency:
  value: 82%
  status: estimated
  range: [72%, 88%]
  source: gpu-benches
  note: "the MI210, which is one such die, reads at 84%"
kernel_overhead:
  value: 4.5 us
  status: estimated
  range: [3 us, 8 us]
  source: aiter
  note: "a little above CDNA 3, for the clock is lower"
matrix_rows: {value: 16, status: published, source: cdna2}
query_tile: {value: 128, status: estimated, range: [64, 256], source: The usual tile of FlashAttention}
gather_speed: {value: 1.5, status: estimated, range: [0.7, 3], source: Neighbouring queries choose mostly the same rows and find them cached}
scan_efficiency: {value: 8%, status: estimated, range: [3%, 20%], source: Products of 64 rows with element-wise work between them}
state_efficiency: {value: 70%, status: estimated, range: [50%, 90%], source: A little under a long read's share; each state is read and then written}
gemm:
  efficiency:
    value: 72%
    status: estimated
    range: [55%, 88%]
    source: ml-engineering
    note: "between CDNA 3 and Hopper, with more power for each operation than CDNA 3"
  feed: {value: 32 B, status: estimated, range: [20 B, 64 B], source: rocm, note: about the L2 bandwidth of each unit}
  write_efficiency: {value: 70%, status: estimated, range: [50%, 90%], source: aiter, note: as later AMD parts}
  exposed_share: {value: 25%, status: estimated, range: [10%, 45%], source: aiter, note: as later AMD parts}
  tail_share: {value: 40%, status: estimated, range: [15%, 80%], source: aiter, note: as CDNA 4}
  depth_latency: {value: 2.5 us, status: estimated, range: [1.5 us, 4 us], source: aiter, note: as CDNA 3}
  split_latency: {value: 12 us, status: estimated, range: [8 us, 25 us], source: aiter, note: as CDNA 3}
attention:
  efficiency: {value: 45%, status: estimated, range: [28%, 58%], source: aiter, note: as CDNA 3}
  softmax_share:
    value: 30%
    status: estimated
    range: [15%, 45%]
    source: FlashAttention-3 runs heads of 64 at about three quarters of its rate with 128
  decode_efficiency:
    value: 72%
    status: estimated
    range: [50%, 84%]
    source: gpu-benches
    note: "below a pure read, as the kernels are less tuned"
  overhead: {value: 2 us, status: estimated, range: [1 us, 5 us], source: own-h100, note: as Hopper}
  tile_overhead: {value: 7 us, status: estimated, range: [2 us, 12 us], source: aiter, note: as CDNA 3}
  split_overhead: {value: 3 us, status: estimated, range: [2 us, 8 us], source: own-h100, note: as Hopper}
  tail_share: {value: 50%, status: estimated, range: [20%, 100%], source: aiter, note: as CDNA 3}
  causal_imbalance: {value: 100%, status: estimated, range: [35%, 100%], source: aiter, note: as CDNA 3}
