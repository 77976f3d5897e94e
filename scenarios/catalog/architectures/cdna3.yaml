description: Kernels on cdna3
memory_efficiency: {value: 76%, status: measured, source: amd-acceptance, note: the mean of five stream kernels}
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
gemm:
  efficiency: {value: 51%, status: measured, source: ml-engineering, note: the best of a search over BF16 shapes}
attention:
  efficiency: {value: 41%, status: measured, source: aiter, note: 39-43% over causal prompts of 4096 tokens or more}
