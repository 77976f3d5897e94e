description: The coherent link between an EPYC Venice and an MI455X
lanes: {value: 16, status: published, source: cdna5}
lane_rate: {value: 64 Gb/s, status: published, source: cdna5, note: 128 GB/s over 16 lanes}
header: {value: 16 B, range: [12 B, 20 B], status: estimated, source: Unpublished; as PCIe 6}
max_payload:
  value: 256 B
  range: [256 B, 256 B]
  status: estimated
  source: Unpublished; as PCIe 6
  note: the efficiency is stated for this size
efficiency:
  value: 92.4375%
  range: [77%, 97%]
  status: estimated
  source: pcie-flit
  note: "with the header, 87%, as PCIe 6 at the same lane rate"
latency: {value: 250 ns, range: [150 ns, 400 ns], status: estimated, source: pcie-bench, note: as PCIe}
propagation: {value: 4.6 ns, status: published, source: scale-up-ethernet, note: twinax; second-hand}
reach: {value: 1 m, range: [0.5 m, 2 m], status: estimated, source: "Traces on a board, or a short cable"}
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
