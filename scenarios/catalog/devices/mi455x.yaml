description: AMD Instinct MI455X (CDNA 5), the accelerator of Helios
memory: {value: 432 GB, status: published, source: cdna5}
memory_bandwidth: {value: 23.3 TB/s, status: published, source: cdna5, note: "the launch figure; previews gave 19.6 TB/s"}
peak:
  fp64: {value: 5 TFLOP/s, status: published, source: amd-pages}
  fp32: {value: 315 TFLOP/s, status: published, source: cdna5}
  bf16: {value: 5030 TFLOP/s, status: published, source: cdna5}
  fp16: {value: 5030 TFLOP/s, status: published, source: cdna5}
  fp8: {value: 20130 TFLOP/s, status: published, source: cdna5}
  fp6: {value: 20130 TFLOP/s, status: published, source: cdna5}
  fp4: {value: 40260 TFLOP/s, status: published, source: cdna5}
  int8: {value: 5000 TOP/s, status: published, source: amd-pages}
compute_efficiency:
  value: 50%
  status: estimated
  source: hot-chips
  note: AMD measures 20 PFLOP/s in FP4, and earlier AMD parts reach 51-62% in BF16
attention_efficiency: {value: 41%, status: estimated, source: aiter, note: as MI300X}
memory_efficiency:
  value: 80%
  status: estimated
  source: primus
  note: a pure read reaches 86% and a copy 66%; MI300X and H100 reach 78-82%
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
load_latency: {value: 500 ns, status: estimated, source: A round figure for a dependent load that misses every cache}
library: rccl
