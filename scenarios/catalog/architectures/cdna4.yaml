description: Kernels on cdna4
memory_efficiency:
  value: 76%
  status: estimated
  source: amd-acceptance
  note: as MI300X; an MI350X on early software reached 60%
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
gemm:
  efficiency: {value: 62%, status: measured, source: ml-engineering, note: the best of a search over BF16 shapes}
attention:
  efficiency:
    value: 51%
    status: measured
    source: aiter
    note: the median over causal prompts of 4096 tokens or more
