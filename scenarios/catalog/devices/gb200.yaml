description: One of the two GPUs of an NVIDIA GB200 (Blackwell)
memory: {value: 186 GB, status: published, source: aiconfigurator}
memory_bandwidth: {value: 8 TB/s, status: published, source: aiconfigurator}
peak:
  fp64: {value: 45 TFLOP/s, status: published, source: lockwood, note: second-hand}
  fp32: {value: 90 TFLOP/s, status: published, source: lockwood, note: second-hand}
  bf16: {value: 2500 TFLOP/s, status: published, source: aiconfigurator}
  fp16: {value: 2500 TFLOP/s, status: published, source: aiconfigurator}
  fp8: {value: 5000 TFLOP/s, status: published, source: aiconfigurator}
  fp6: {value: 5000 TFLOP/s, status: published, source: lockwood, note: second-hand}
  fp4: {value: 10000 TFLOP/s, status: published, source: aiconfigurator}
  int8: {value: 5000 TOP/s, status: published, source: aiconfigurator}
units: {value: 148, status: estimated, range: [148, 152], source: ml-engineering, note: as B200}
clock: {value: 2062 MHz, status: measured, source: ml-engineering}
clock_factor: {value: 0.94, status: measured, source: ml-engineering, note: "73% of its peak at best, and B200 78%"}
architecture: blackwell
convolution: cudnn-blackwell
load_latency:
  value: 500 ns
  status: estimated
  range: [300 ns, 900 ns]
  source: A round figure for a dependent load that misses every cache
library: nccl-blackwell
