description: NVIDIA H200 (Hopper) - an H100 with more memory
base: h100
memory: {value: 141 GB, status: published, source: aiconfigurator}
memory_bandwidth: {value: 4.8 TB/s, status: published, source: aiconfigurator}
