description: Kernels on cdna5
memory_efficiency:
  value: 80%
  status: estimated
  source: primus
  note: a pure read reaches 86% and a copy 66%; MI300X and H100 reach 78-82%
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
gemm:
  efficiency:
    value: 50%
    status: estimated
    source: hot-chips
    note: AMD measures 20 PFLOP/s in FP4, and earlier AMD parts reach 51-62% in BF16
attention:
  efficiency: {value: 41%, status: estimated, source: aiter, note: as MI300X}
