description: Kernels on blackwell
memory_efficiency: {value: 82%, status: estimated, source: own-h100, note: as H100}
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
gemm:
  efficiency: {value: 73%, status: measured, source: ml-engineering, note: the best of a search over BF16 shapes}
attention:
  efficiency: {value: 57%, status: estimated, source: own-h100, note: as H100}
