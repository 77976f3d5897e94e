description: NVIDIA H100 SXM (Hopper)
memory: {value: 80 GB, status: published, source: aiconfigurator}
memory_bandwidth: {value: 3.35 TB/s, status: published, source: aiconfigurator}
peak:
  fp64: {value: 66.9 TFLOP/s, status: published, source: ml-engineering}
  fp32: {value: 66.9 TFLOP/s, status: published, source: ml-engineering}
  bf16: {value: 989.4 TFLOP/s, status: published, source: aiconfigurator}
  fp16: {value: 989.4 TFLOP/s, status: published, source: aiconfigurator}
  fp8: {value: 1978.9 TFLOP/s, status: published, source: aiconfigurator}
  int8: {value: 1978.9 TOP/s, status: published, source: aiconfigurator}
units: {value: 132, status: published, source: aiconfigurator}
clock: {value: 1830 MHz, status: published, source: aiconfigurator}
architecture: hopper
convolution: cudnn-hopper
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: nccl
