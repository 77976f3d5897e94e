description: "AMD CDNA 5, from early timings of AITER's kernels"
runtime: rocm-cdna5
memory_efficiency:
  value: 86%
  status: published
  source: primus
  note: "a pure read of 20 TB/s, as AMD quotes it; tuning tables may find their operands cached"
kernel_overhead:
  value: 1.69 us
  status: measured
  source: aiter-gfx1250
  note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
matrix_rows: {value: 16, status: published, source: cdna5}
query_tile:
  value: 256
  status: estimated
  range: [128, 256]
  source: aiter
  note: its times rise in steps of 256 queries for each unit
gather_speed:
  value: 1.5
  status: estimated
  range: [0.7, 3]
  source: Neighbouring queries choose mostly the same rows and find them cached
scan_efficiency:
  value: 8%
  status: estimated
  range: [3%, 20%]
  source: Products of 64 rows with element-wise work between them
state_efficiency:
  value: 70%
  status: estimated
  range: [50%, 90%]
  source: "A little under a long read's share; each state is read and then written"
collective_latency:
  value: 1.51
  status: measured
  source: aiter-pr5616
  note: "fitted to 8 all-reduce rows, with a median error of 10.5%, and 13.1% with every 5th row left out"
collective_speed:
  value: 0.169
  status: measured
  source: aiter-pr5616
  note: "fitted to 8 all-reduce rows, with a median error of 10.5%, and 13.1% with every 5th row left out"
collective_max_size:
  value: 8 MiB
  status: published
  source: "ATOM's recipe for 8 MI455X, in ROCm/ATOM:recipes"
gemm:
  efficiency:
    value: 42.9%
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  efficiency_8bit:
    value: 49.8%
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  efficiency_4bit:
    value: 59.6%
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  feed:
    value: 51.2 B
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  write_efficiency:
    value: 42.9%
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  exposed_share:
    value: 29.1%
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  tail_share:
    value: 42%
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  depth_latency:
    value: 928 ns
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  split_latency:
    value: 2.21 us
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
  scaling_overhead:
    value: 1.41 us
    status: measured
    source: aiter-gfx1250
    note: "fitted to 249 gemm rows, with a median error of 6.3%, and 7.8% with every 5th shape family left out"
attention:
  efficiency:
    value: 39%
    status: measured
    source: primus-roofline
    note: "one long prefill shape, with and without a causal mask"
  softmax_share:
    value: 35%
    status: estimated
    range: [20%, 55%]
    source: Softmax weighs more beside faster products
  decode_efficiency:
    value: 76%
    status: estimated
    range: [55%, 86%]
    source: primus
    note: a pure read reaches 86%
  overhead:
    value: 1 us
    status: estimated
    range: [0.5 us, 3 us]
    source: aiter
    note: as CDNA 3 and 4
  tile_overhead:
    value: 7 us
    status: estimated
    range: [2 us, 11 us]
    source: aiter
    note: as CDNA 3
  split_overhead:
    value: 3 us
    status: estimated
    range: [1.5 us, 6 us]
    source: own-h100
    note: as Hopper
  tail_share:
    value: 50%
    status: estimated
    range: [20%, 100%]
    source: aiter
    note: as CDNA 3
  causal_imbalance:
    value: 60%
    status: estimated
    range: [35%, 100%]
    source: aiter
    note: between CDNA 3 and 4
calibrated_on: [mi455x]
