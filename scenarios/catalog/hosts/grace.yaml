description: NVIDIA Grace, as in a GB200
cores:
  value: 72
  range: [64, 72]
  status: estimated
  source: The commonly quoted figure; not checked against a data sheet
memory:
  value: 480 GB
  range: [240 GB, 480 GB]
  status: estimated
  source: The commonly quoted figure; not checked against a data sheet
load_latency:
  value: 111 ns
  range: [90 ns, 193 ns]
  status: estimated
  source: melody
  note: as local DDR5 on another server; second-hand
