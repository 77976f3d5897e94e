description: AMD Instinct MI325X (CDNA 3) - an MI300X with more memory and power
base: mi300x
memory: {value: 256 GB, status: published, source: cdna3}
memory_bandwidth: {value: 6 TB/s, status: published, source: cdna3}
compute_efficiency: {value: 60%, status: measured, source: ml-engineering, note: the best of a search over BF16 shapes}
attention_efficiency: {value: 41%, status: estimated, source: aiter, note: as MI300X}
memory_efficiency: {value: 76%, status: estimated, source: amd-acceptance, note: as MI300X}
