description: NVLink-C2C, from a Grace to its accelerators
lanes:
  value: 2
  range: [2, 2]
  status: estimated
  source: "The 450 GB/s of a Grace is taken as two halves, one for each GPU of a GB200"
lane_rate: {value: 225 GB/s, status: published, source: aiconfigurator, note: half of 450 GB/s}
header: {value: 16 B, range: [12 B, 20 B], status: estimated, source: Unpublished; as PCIe 6}
max_payload:
  value: 256 B
  range: [256 B, 256 B]
  status: estimated
  source: Unpublished; as PCIe 6
  note: the efficiency is stated for this size
efficiency:
  value: 93.5%
  range: [77%, 97%]
  status: estimated
  source: ml-engineering
  note: "with the header, 88%, as NVLink 4"
latency: {value: 250 ns, range: [150 ns, 400 ns], status: estimated, source: pcie-bench, note: as PCIe}
propagation: {value: 4.6 ns, status: published, source: scale-up-ethernet, note: twinax; second-hand}
reach: {value: 1 m, range: [0.5 m, 2 m], status: estimated, source: "Traces on a board, or a short cable"}
flow_control: credits
buffer:
  value: 512 KiB
  range: [256 KiB, 2 MiB]
  status: estimated
  source: "At least two bandwidth-delay products over 1 m, so that a lone flow fills the link"
energy:
  value: 5 pJ/bit
  range: [3 pJ/bit, 10 pJ/bit]
  status: estimated
  source: A round figure for an electrical transmitter and receiver
tier: host
