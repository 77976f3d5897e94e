description: AMD Radeon Instinct MI60 (Vega 20), which has no BF16 instructions
memory: {value: 32 GB, status: published, source: rocm}
memory_bandwidth: {value: 1.024 TB/s, status: published, source: mi60, note: a press figure}
peak:
  fp64: {value: 7.4 TFLOP/s, status: published, source: mi60, note: a press figure}
  fp32: {value: 14.7 TFLOP/s, status: published, source: mi60, note: a press figure}
  fp16: {value: 29.5 TFLOP/s, status: published, source: mi60, note: a press figure}
  int8: {value: 58.9 TOP/s, status: published, source: mi60, note: a press figure}
  int4: {value: 118 TOP/s, status: estimated, range: [59 TOP/s, 118 TOP/s], source: mi60, note: four times the FP16 rate}
units: {value: 64, status: published, source: rocm}
clock: {value: 1800 MHz, status: published, source: rocm}
architecture: vega20
convolution: miopen-vega20
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: rccl
