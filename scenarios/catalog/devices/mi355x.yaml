description: AMD Instinct MI355X (CDNA 4)
memory: {value: 288 GB, status: published, source: cdna4}
memory_bandwidth: {value: 8 TB/s, status: published, source: cdna4}
peak:
  fp64: {value: 78.6 TFLOP/s, status: published, source: cdna4}
  fp32: {value: 157.3 TFLOP/s, status: published, source: cdna4}
  bf16: {value: 2517 TFLOP/s, status: published, source: cdna4}
  fp16: {value: 2517 TFLOP/s, status: published, source: cdna4}
  fp8: {value: 5033 TFLOP/s, status: published, source: cdna4}
  fp6: {value: 10066 TFLOP/s, status: published, source: cdna4}
  fp4: {value: 10066 TFLOP/s, status: published, source: cdna4}
  int8: {value: 5033 TOP/s, status: published, source: cdna4}
units: {value: 256, status: published, source: cdna4}
clock: {value: 2400 MHz, status: published, source: cdna4}
architecture: cdna4
convolution: miopen-cdna4
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: rccl
