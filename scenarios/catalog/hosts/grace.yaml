description: NVIDIA Grace, as in a GB200 or GB300
cores:
  value: 72
  range: [64, 72]
  status: estimated
  source: The commonly quoted figure; not checked against a data sheet
memory:
  value: 480 GiB
  range: [240 GiB, 480 GiB]
  status: estimated
  source: The commonly quoted figure; not checked against a data sheet
load_latency:
  value: 111 ns
  range: [90 ns, 193 ns]
  status: estimated
  source: melody
  note: as local DDR5 on another server; second-hand
memory_bandwidth:
  value: 380 GB/s
  range: [300 GB/s, 512 GB/s]
  status: estimated
  source: Three quarters of the commonly quoted 512 GB/s; not checked against a data sheet
idle_power:
  value: 250 W
  range: [150 W, 350 W]
  status: estimated
  source: One socket with DRAM and two network cards; not measured
busy_power:
  value: 450 W
  range: [350 W, 650 W]
  status: estimated
  source: One socket with DRAM and two network cards; not measured
core_speed: {value: 0.8, status: estimated, range: [0.6, 1], source: "Its cores run Python more slowly than a recent x86 server's"}
