description: Native UALink 200G, one station; -x2 and -x1 are its narrower ports
lanes: {value: 4, status: published, source: ualink}
lane_rate:
  value: 200 Gb/s
  status: published
  source: ualink
  note: "after error correction, which makes it 212.5 Gb/s on the wire"
coding: {value: 98.125%, status: published, source: ualink, note: 628 B of each 640 B flit}
header:
  value: 12 B
  status: published
  source: ualink-paper
  note: a compressed request of 8 B and a response of 4 B; second-hand
max_payload: {value: 256 B, status: published, source: ualink}
latency:
  value: 275 ns
  range: [200 ns, 400 ns]
  status: estimated
  source: scale-up-ethernet
  note: "as ualoe-200g, the accelerator's cache path included"
propagation: {value: 4.6 ns, status: published, source: scale-up-ethernet, note: twinax; second-hand}
reach: {value: 4 m, status: published, source: ualink-paper, note: second-hand}
flow_control: credits
buffer:
  value: 128 KiB
  range: [64 KiB, 512 KiB]
  status: estimated
  source: "At least two bandwidth-delay products over 3 m, so that a lone flow fills the link"
energy:
  value: 5 pJ/bit
  range: [3 pJ/bit, 10 pJ/bit]
  status: estimated
  source: A round figure for an electrical transmitter and receiver
tier: scale_up
