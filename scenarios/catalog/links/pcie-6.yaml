description: PCI Express 6.0
lanes: {value: 16, status: published, source: intel-pcie}
lane_rate: {value: 64 Gb/s, status: published, source: cdna5}
coding: {value: 92.1875%, status: published, source: pcie-flit, note: 236 B of each 256 B flit; second-hand}
header: {value: 16 B, range: [12 B, 24 B], status: estimated, source: A four-word packet header}
max_payload: {value: 256 B, range: [128 B, 512 B], status: estimated, source: The usual setting on servers}
latency:
  value: 250 ns
  range: [150 ns, 400 ns]
  status: estimated
  source: pcie-bench
  note: half of a 520 ns read on generation 3
propagation: {value: 4.6 ns, status: published, source: scale-up-ethernet, note: twinax; second-hand}
reach: {value: 7 m, range: [3 m, 10 m], status: estimated, source: A cable with retimers}
flow_control: credits
buffer:
  value: 256 KiB
  range: [128 KiB, 1 MiB]
  status: estimated
  source: "At least two bandwidth-delay products over 1 m, so that a lone flow fills the link"
energy:
  value: 5 pJ/bit
  range: [3 pJ/bit, 10 pJ/bit]
  status: estimated
  source: A round figure for an electrical transmitter and receiver
tier: host
