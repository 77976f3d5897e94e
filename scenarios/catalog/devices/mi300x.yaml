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
compute_efficiency: {value: 51%, status: measured, source: ml-engineering, note: the best of a search over BF16 shapes}
attention_efficiency: {value: 41%, status: measured, source: aiter, note: 39-43% over causal prompts of 4096 tokens or more}
memory_efficiency: {value: 76%, status: measured, source: amd-acceptance, note: the mean of five stream kernels}
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
load_latency: {value: 500 ns, status: estimated, source: A round figure for a dependent load that misses every cache}
library: rccl
