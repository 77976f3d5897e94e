description: Kernels on cdna2
memory_efficiency:
  value: 83%
  status: estimated
  source: gpu-benches
  note: "as the MI210, which is one such die; the mean of four stream kernels"
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
gemm:
  efficiency: {value: 60%, status: estimated, source: ml-engineering, note: later AMD parts reach 51-62%}
attention:
  efficiency: {value: 41%, status: estimated, source: aiter, note: as MI300X}
