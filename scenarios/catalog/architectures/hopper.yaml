description: Kernels on hopper
memory_efficiency: {value: 82%, status: measured, source: own-h100, note: fitted to 205 matrix products}
kernel_overhead: {value: 4 us, status: measured, source: own-h100, note: fitted to 205 matrix products}
gemm:
  efficiency: {value: 78%, status: measured, source: own-h100, note: fitted to 205 matrix products}
attention:
  efficiency: {value: 57%, status: measured, source: own-h100, note: the median over causal prompts of 4096 tokens or more}
