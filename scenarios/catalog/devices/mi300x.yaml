description: AMD Instinct MI300X (CDNA 3)
memory: {value: 192 GB, status: published, source: cdna3}
memory_bandwidth: {value: 5.3 TB/s, status: published, source: cdna3}
peak:
  fp64: {value: 163.4 TFLOP/s, status: published, source: cdna3}
  fp32: {value: 163.4 TFLOP/s, status: published, source: cdna3}
  bf16: {value: 1307.4 TFLOP/s, status: published, source: cdna3}
  fp16: {value: 1307.4 TFLOP/s, status: published, source: cdna3}
  fp8: {value: 2614.9 TFLOP/s, status: published, source: cdna3}
  int8: {value: 2614.9 TOP/s, status: published, source: cdna3}
units: {value: 304, status: published, source: cdna3}
clock: {value: 2100 MHz, status: published, source: cdna3}
architecture: cdna3
convolution: miopen-cdna3
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: rccl
