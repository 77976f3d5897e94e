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
compute_efficiency: {value: 62%, status: measured, source: ml-engineering, note: the best of a search over BF16 shapes}
attention_efficiency:
  value: 51%
  status: measured
  source: aiter
  note: the median over causal prompts of 4096 tokens or more
memory_efficiency:
  value: 76%
  status: estimated
  source: amd-acceptance
  note: as MI300X; an MI350X on early software reached 60%
kernel_overhead: {value: 4 us, status: estimated, source: own-h100, note: as H100}
load_latency: {value: 500 ns, status: estimated, source: A round figure for a dependent load that misses every cache}
library: rccl
