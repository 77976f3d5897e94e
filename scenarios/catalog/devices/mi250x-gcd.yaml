description: One of the two dies of an AMD Instinct MI250X (CDNA 2)
memory: {value: 64 GB, status: published, source: cdna2, note: half of the package}
memory_bandwidth: {value: 1.6385 TB/s, status: published, source: cdna2, note: half of the package}
peak:
  fp64: {value: 47.85 TFLOP/s, status: published, source: cdna2, note: half of the package}
  fp32: {value: 47.85 TFLOP/s, status: published, source: cdna2, note: half of the package}
  bf16: {value: 191.5 TFLOP/s, status: published, source: cdna2, note: half of the package}
  fp16: {value: 191.5 TFLOP/s, status: published, source: cdna2, note: half of the package}
  int8: {value: 191.5 TOP/s, status: published, source: cdna2, note: half of the package}
  int4: {value: 191.5 TOP/s, status: published, source: cdna2, note: half of the package}
compute_efficiency: {value: 60%, status: estimated, source: ml-engineering, note: later AMD parts reach 51-62%}
attention_efficiency: {value: 41%, status: estimated, source: aiter, note: as MI300X}
memory_efficiency:
  value: 83%
  status: estimated
  source: gpu-benches
  note: "as the MI210, which is one such die; the mean of four stream kernels"
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
load_latency: {value: 500 ns, status: estimated, source: A round figure for a dependent load that misses every cache}
library: rccl
