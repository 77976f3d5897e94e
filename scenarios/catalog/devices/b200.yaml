description: NVIDIA B200 (Blackwell), as on an HGX board
memory: {value: 180 GB, status: published, source: aiconfigurator}
memory_bandwidth: {value: 7.7 TB/s, status: published, source: aiconfigurator, note: also reported as 8 TB/s}
peak:
  fp64: {value: 40 TFLOP/s, status: published, source: lockwood, note: second-hand}
  fp32: {value: 80 TFLOP/s, status: published, source: lockwood, note: second-hand}
  bf16: {value: 2250 TFLOP/s, status: published, source: aiconfigurator}
  fp16: {value: 2250 TFLOP/s, status: published, source: aiconfigurator}
  fp8: {value: 4500 TFLOP/s, status: published, source: aiconfigurator}
  fp6: {value: 4500 TFLOP/s, status: published, source: lockwood, note: second-hand}
  fp4: {value: 9000 TFLOP/s, status: published, source: aiconfigurator}
  int8: {value: 4500 TOP/s, status: published, source: aiconfigurator}
units: {value: 148, status: measured, source: As the driver of a B200 reports it}
clock: {value: 1965 MHz, status: measured, source: ml-engineering}
architecture: blackwell
convolution: cudnn-blackwell
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: nccl-blackwell
