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
units: {value: 256, status: published, source: cdna5}
clock: {value: 2400 MHz, status: published, source: cdna5}
architecture: cdna5
convolution: miopen-cdna5
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: rccl
