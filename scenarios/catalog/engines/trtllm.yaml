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
graph_sizes: {value: [1, 2, 4, 8, 16], status: published, source: trtllm-source, note: with padding on}
graph_max_batch: {value: 128, status: published, source: trtllm-source}
request_overhead: 910 us
token_overhead: 1.07 us
relay_latency: 4.44e3 us
chunk_overhead: 30.8 us
proxy_overhead: 1.77e4 us
step_overhead: 86.9 us
sequence_overhead: 4.11 us
prefill_overhead: 2.78e3 us
draft_overhead: 104 us
rank_sync: 345 us
schedule_overhead: 377 us
schedule_per_sequence: 8.99 us
eager_launch: 30.1 us
eager_latent_layer: 669 us
launch_overhead: 0.657 us
fixed_cost: 0.98
gemm_speed: 87%
expert_speed: 73%
expert_read_speed: 79.4%
prompt_attention_speed: 66.2%
decode_attention_speed: 74.8%
elementwise_speed: 68%
collective_wait: 1.35 us
