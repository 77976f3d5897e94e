description: Infinity Fabric between accelerators of CDNA 2 (MI250, MI250X)
lanes: {value: 16, status: published, source: cdna2}
lane_rate: {value: 25 Gb/s, status: published, source: rocm}
header: {value: 16 B, range: [12 B, 20 B], status: estimated, source: Unpublished; as PCIe 6}
max_payload:
  value: 256 B
  range: [256 B, 256 B]
  status: estimated
  source: Unpublished; as PCIe 6
  note: the efficiency is stated for this size
efficiency:
  value: 79.6875%
  status: measured
  source: gpu-aware-mpi
  note: "with the header, 75%; kernels copy at 78% on one link, 76% on two and 71% on four"
latency: {value: 800 ns, range: [500 ns, 1.5 us], status: estimated, source: nvlink-latency, note: as one NVLink path}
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
tier: scale_up
