description: 400 Gb/s Ethernet carrying RoCEv2, with its adapter
lanes: {value: 4, status: estimated, source: Four lanes is one of the usual ways to build this port}
lane_rate: {value: 100 Gb/s, status: published, source: ml-engineering, note: a quarter of the port's rate}
header: {value: 82 B, status: published, source: roce}
max_payload: {value: 4096 B, status: published, source: roce}
latency: {value: 900 ns, status: estimated, source: Half of what is left of 2-3 us between adapters after one switch}
tier: scale_out
