description: 800 Gb/s Ethernet carrying RoCEv2, with its adapter and pluggable optics
lanes:
  value: 4
  range: [4, 4]
  status: estimated
  source: Four lanes is one of the usual ways to build this port
  note: the rate of the whole is published
lane_rate: {value: 200 Gb/s, status: published, source: cdna5, note: a quarter of the port's rate}
header: {value: 82 B, status: published, source: roce, note: a press figure}
max_payload: {value: 4096 B, status: published, source: roce, note: a press figure}
latency:
  value: 900 ns
  range: [700 ns, 1.2 us]
  status: estimated
  source: Half of what is left of 2-3 us between adapters after one switch
propagation: {value: 4.96 ns, status: published, source: scale-up-ethernet, note: fibre; second-hand}
reach: {value: 500 m, range: [100 m, 2 km], status: estimated, source: The usual reach of parallel single-mode modules}
flow_control: pause
buffer:
  value: 1 MiB
  range: [512 KiB, 4 MiB]
  status: estimated
  source: "At least two bandwidth-delay products over 100 m, so that a lone flow fills the link"
mark_above:
  value: 256 KiB
  range: [128 KiB, 512 KiB]
  status: estimated
  source: About one bandwidth-delay product over 100 m
energy: {value: 18.75 pJ/bit, status: published, source: bailly, note: the middle of 14-16 W for a module}
tier: scale_out
