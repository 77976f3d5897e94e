description: The coherent link between an EPYC and one die of an MI250X
lanes: {value: 16, status: published, source: cdna2}
lane_rate: {value: 18 Gb/s, status: published, source: frontier, note: 36 GB/s over 16 lanes}
header: {value: 16 B, range: [12 B, 20 B], status: estimated, source: Unpublished; as PCIe 6}
max_payload:
  value: 256 B
  range: [256 B, 256 B]
  status: estimated
  source: Unpublished; as PCIe 6
  note: the efficiency is stated for this size
efficiency: {value: 79.6875%, range: [72%, 90%], status: estimated, source: gpu-aware-mpi, note: as xgmi-2}
latency: {value: 250 ns, range: [150 ns, 400 ns], status: estimated, source: pcie-bench, note: as PCIe}
propagation: {value: 4.6 ns, status: published, source: scale-up-ethernet, note: twinax; second-hand}
reach: {value: 1 m, range: [0.5 m, 2 m], status: estimated, source: "Traces on a board, or a short cable"}
flow_control: credits
buffer:
  value: 64 KiB
  range: [32 KiB, 256 KiB]
  status: estimated
  source: "At least two bandwidth-delay products over 1 m, so that a lone flow fills the link"
energy:
  value: 5 pJ/bit
  range: [3 pJ/bit, 10 pJ/bit]
  status: estimated
  source: A round figure for an electrical transmitter and receiver
tier: host
