description: NVLink 4 (H100, H200)
lanes: {value: 2, status: published, source: ml-engineering}
lane_rate: {value: 100 Gb/s, status: published, source: ml-engineering}
efficiency: {value: 88%, status: measured, source: ml-engineering, note: a pair copies at 396 of 450 GB/s}
latency: {value: 410 ns, status: measured, source: nvlink-latency, note: "half of 0.82 us from device to device, the switch included"}
tier: scale_up
