description: UALink over Ethernet, as Helios ships it
lanes: {value: 2, status: published, source: cdna5}
lane_rate: {value: 200 Gb/s, status: published, source: cdna5}
header:
  value: 64 B
  range: [50 B, 82 B]
  status: estimated
  source: "Unpublished; 38 B of Ethernet framing, and the rest for transport and requests"
max_payload:
  value: 1024 B
  range: [1024 B, 1024 B]
  status: estimated
  source: Unpublished; four 256 B requests in a frame
  note: the efficiency is stated for this size
efficiency:
  value: 96.15625%
  status: measured
  source: primus
  note: "with the header, 90.5%; one pair reaches 1.61-1.65 of 1.8 TB/s"
latency:
  value: 275 ns
  range: [200 ns, 400 ns]
  status: estimated
  source: scale-up-ethernet
  note: "bridge, PHY and cable, and the accelerator's cache path"
propagation: {value: 4.6 ns, status: published, source: scale-up-ethernet, note: twinax; second-hand}
reach: {value: 4 m, range: [2 m, 5 m], status: estimated, source: "Passive copper within a rack, as UALink"}
flow_control: pause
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
