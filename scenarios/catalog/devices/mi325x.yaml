description: AMD Instinct MI325X (CDNA 3) - an MI300X with more memory and power
base: mi300x
memory: {value: 256 GB, status: published, source: cdna3}
memory_bandwidth: {value: 6 TB/s, status: published, source: cdna3}
