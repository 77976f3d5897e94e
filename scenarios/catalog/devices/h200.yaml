description: NVIDIA H200 (Hopper) - an H100 with more memory
base: h100
memory: {value: 141 GB, status: published, source: aiconfigurator}
memory_bandwidth: {value: 4.8 TB/s, status: published, source: aiconfigurator}
compute_efficiency: {value: 78%, status: estimated, source: own-h100, note: as H100}
attention_efficiency: {value: 57%, status: estimated, source: own-h100, note: as H100}
memory_efficiency: {value: 82%, status: estimated, source: own-h100, note: as H100}
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
