description: Infinity Fabric between accelerators of CDNA 3 (MI300X, MI325X)
lanes: {value: 16, status: published, source: cdna3}
lane_rate: {value: 32 Gb/s, status: published, source: cdna3}
efficiency: {value: 73%, status: measured, source: amd-acceptance, note: "copies reach 46-49 of 64 GB/s, the lower with both directions busy"}
latency: {value: 800 ns, status: estimated, source: nvlink-latency, note: as one NVLink path}
tier: scale_up
