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
compute_efficiency: {value: 78%, status: measured, source: own-h100, note: fitted to 205 matrix products}
attention_efficiency: {value: 57%, status: measured, source: own-h100, note: the median over causal prompts of 4096 tokens or more}
memory_efficiency: {value: 82%, status: measured, source: own-h100, note: fitted to 205 matrix products}
kernel_overhead: {value: 4 us, status: measured, source: own-h100, note: fitted to 205 matrix products}
load_latency: {value: 500 ns, status: estimated, source: A round figure for a dependent load that misses every cache}
library: nccl
