description: The coherent link between an EPYC Venice and an MI455X
lanes: {value: 16, status: published, source: cdna5}
lane_rate: {value: 64 Gb/s, status: published, source: cdna5, note: 128 GB/s over 16 lanes}
efficiency: {value: 87%, status: estimated, source: pcie-flit, note: as PCIe 6 at the same lane rate}
latency: {value: 250 ns, status: estimated, source: pcie-bench, note: as PCIe}
tier: host
