description: "TensorRT-LLM, which admits only what can finish"
scheduler: trtllm
memory_rule: remainder
memory_share:
  value: 90%
  status: published
  source: "TensorRT-LLM's default free_gpu_memory_fraction"
runtime_memory:
  value: 1.2 GiB
  status: estimated
  range: [0.7 GiB, 2.5 GiB]
  source: start-up-logs
collective_memory:
  value: 1.5 GiB
  status: estimated
  range: [0.5 GiB, 4 GiB]
  source: start-up-logs
graph_memory:
  value: 0.5 GiB
  status: estimated
  range: [0 GiB, 3 GiB]
  source: "Engines measure it; it grows with the layers and the captured sizes"
sampler_memory:
  value: 11 B
  status: estimated
  range: [6 B, 32 B]
  source: The FP32 and 16-bit copies of the logits that sampling makes
collective_overhead:
  value: 1.83 us
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each number of ranks left out"
collective_efficiency:
  value: 42.1%
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each number of ranks left out"
collective_barrier:
  value: 328 ns
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each number of ranks left out"
collective_ranks:
  value: [2, 4, 8, 16, 32, 64]
  status: published
  source: trtllm-source
collective_max_size:
  value: 4 MiB
  status: estimated
  range: [1 MiB, 16 MiB]
  source: "A table by device, ranks and size hands larger buffers to NCCL"
collective_gathers: false
exchanges: [trtllm-one-sided, trtllm-two-sided, deepep-normal]
decode_exchanges: [trtllm-one-sided, trtllm-two-sided, deepep-low-latency]
handoff_overhead:
  value: 1 ms
  status: estimated
  range: [300 us, 3 ms]
  source: Between those of vLLM and SGLang
handoff_efficiency:
  value: 80%
  status: estimated
  range: [60%, 95%]
  source: Between those of vLLM and SGLang
chunked_prefill: {value: false, status: published, source: trtllm-source}
async_scheduling: {value: true, status: published, source: trtllm-source}
narrow_prefill_attention: true
max_batch: {value: 2048, status: published, source: trtllm-source}
max_tokens: {value: 8192, status: published, source: trtllm-source}
block_size: {value: 32, status: published, source: trtllm-source}
front_ends: {value: 1, status: published, source: trtllm-source}
graph_sizes:
  value: [1, 2, 4, 8, 16]
  status: published
  source: trtllm-source
  note: with padding on
graph_max_batch: {value: 128, status: published, source: trtllm-source}
request_overhead:
  value: 1.11 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [916 us, 1.3 ms]
token_overhead:
  value: 1 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [896 ns, 1 us]
relay_latency:
  value: 4.22 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [3.78 ms, 4.52 ms]
chunk_overhead:
  value: 33.8 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [29.1 us, 36.2 us]
proxy_overhead:
  value: 14.9 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [13 ms, 25.6 ms]
step_overhead:
  value: 88.7 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [88.7 us, 111 us]
sequence_overhead:
  value: 3.68 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [3.24 us, 4.74 us]
prefill_overhead:
  value: 2.18 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.77 ms, 2.4 ms]
draft_overhead:
  value: 95.3 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [80.3 us, 135 us]
rank_sync:
  value: 344 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [286 us, 525 us]
schedule_overhead:
  value: 390 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [318 us, 469 us]
schedule_per_sequence:
  value: 7.43 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [7.08 us, 9.42 us]
eager_launch:
  value: 30.7 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [29 us, 45.5 us]
eager_latent_layer:
  value: 744 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [629 us, 1.16 ms]
launch_overhead:
  value: 464 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [342 ns, 464 ns]
fixed_cost:
  value: 0.939
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.914, 1.02]
gemm_speed:
  value: 84.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [72.1%, 91.3%]
expert_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [79.5%, 100%]
expert_read_speed:
  value: 73.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [69.3%, 75.6%]
prompt_attention_speed:
  value: 69.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [67.6%, 70.1%]
decode_attention_speed:
  value: 82.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [82.4%, 100%]
elementwise_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [72.4%, 100%]
collective_wait:
  value: 1.12 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [889 ns, 1.12 us]
eager_exposed:
  value: 18.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [14.6%, 30.4%]
calibrated_on: [b200, b300, gb200, h200]
