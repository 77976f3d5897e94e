description: Kernels on vega20
memory_efficiency: {value: 80%, status: estimated, source: gpu-benches, note: later parts reach 76-83%}
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
gemm:
  efficiency: {value: 60%, status: estimated, source: ml-engineering, note: later AMD parts reach 51-62%}
attention:
  efficiency: {value: 41%, status: estimated, source: aiter, note: as MI300X}
