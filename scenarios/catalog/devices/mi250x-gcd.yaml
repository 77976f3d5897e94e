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
units: {value: 110, status: published, source: cdna2}
clock: {value: 1700 MHz, status: published, source: cdna2}
architecture: cdna2
convolution: miopen-cdna2
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: rccl
