description: PCI Express 6.0
lanes: {value: 16, status: published, source: intel-pcie}
lane_rate: {value: 64 Gb/s, status: published, source: cdna5}
coding: {value: 92.1875%, status: published, source: pcie-flit, note: 236 B of each 256 B flit}
header: {value: 16 B, status: estimated, source: A four-word packet header}
max_payload: {value: 256 B, status: estimated, source: The usual setting on servers}
latency: {value: 250 ns, status: estimated, source: pcie-bench, note: half of a 520 ns read on generation 3}
tier: host
