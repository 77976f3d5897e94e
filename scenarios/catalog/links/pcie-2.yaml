description: PCI Express 2.0, to which a faulty or idle link can fall back
base: pcie-3
lane_rate: {value: 5 Gb/s, status: published, source: intel-pcie-8b10b}
coding: {value: 80%, status: published, source: intel-pcie-8b10b, note: 8b/10b}
