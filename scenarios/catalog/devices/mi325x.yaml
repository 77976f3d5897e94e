description: AMD Instinct MI325X (CDNA 3) - an MI300X with more memory and power
base: mi300x
memory: {value: 256 GB, status: published, source: cdna3}
memory_bandwidth: {value: 6 TB/s, status: published, source: cdna3}
clock_factor:
  value: 1.12
  status: estimated
  range: [1, 1.18]
  source: ml-engineering
  note: its best product is 18% faster than that of MI300X, and lighter kernels gain less from the power
