description: TensorRT-LLM, which admits only what can finish
scheduler: trtllm
memory_rule: remainder
memory_share:
  value: 90%
  status: published
  source: TensorRT-LLM's default free_gpu_memory_fraction
runtime_memory:
  value: 1.2 GiB
  status: estimated
  range:
  - 0.7 GiB
  - 2.5 GiB
  source: start-up-logs
collective_memory:
  value: 1.5 GiB
  status: estimated
  range:
  - 0.5 GiB
  - 4 GiB
  source: start-up-logs
graph_memory:
  value: 0.5 GiB
  status: estimated
  range:
  - 0 GiB
  - 3 GiB
  source: Engines measure it; it grows with the layers and the captured sizes
sampler_memory:
  value: 11 B
  status: estimated
  range:
  - 6 B
  - 32 B
  source: The FP32 and 16-bit copies of the logits that sampling makes
collective_overhead:
  value: 1.83 us
  status: measured
  source: aic-allreduce
  note: fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each
    number of ranks left out
collective_efficiency:
  value: 42.1%
  status: measured
  source: aic-allreduce
  note: fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each
    number of ranks left out
collective_barrier:
  value: 328 ns
  status: measured
  source: aic-allreduce
  note: fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each
    number of ranks left out
collective_ranks:
  value:
  - 2
  - 4
  - 8
  - 16
  - 32
  - 64
  status: published
  source: trtllm-source
collective_max_size:
  value: 4 MiB
  status: estimated
  range:
  - 1 MiB
  - 16 MiB
  source: A table by device, ranks and size hands larger buffers to NCCL
collective_gathers: false
exchanges:
- trtllm-one-sided
- trtllm-two-sided
- deepep-normal
decode_exchanges:
- trtllm-one-sided
- trtllm-two-sided
- deepep-low-latency
handoff_overhead:
  value: 1 ms
  status: estimated
  range:
  - 300 us
  - 3 ms
  source: Between those of vLLM and SGLang
handoff_efficiency:
  value: 80%
  status: estimated
  range:
  - 60%
  - 95%
  source: Between those of vLLM and SGLang
chunked_prefill:
  value: false
  status: published
  source: trtllm-source
async_scheduling:
  value: true
  status: published
  source: trtllm-source
narrow_prefill_attention: true
max_batch:
  value: 2048
  status: published
  source: trtllm-source
max_tokens:
  value: 8192
  status: published
  source: trtllm-source
block_size:
  value: 32
  status: published
  source: trtllm-source
front_ends:
  value: 1
  status: published
  source: trtllm-source
graph_sizes:
  value:
  - 1
  - 2
  - 4
  - 8
  - 16
  status: published
  source: trtllm-source
  note: with padding on
graph_max_batch:
  value: 128
  status: published
  source: trtllm-source
request_overhead: 0.00076917 s
token_overhead: 1.46934e-06 s
relay_latency: 0.00637251 s
chunk_overhead: 2.56245e-05 s
proxy_overhead: 0.00981135 s
step_overhead: 5.52997e-05 s
sequence_overhead: 3.32837e-06 s
prefill_overhead: 0.00142048 s
draft_overhead: 0.000140126 s
rank_sync: 0.000142722 s
schedule_overhead: 0.000332486 s
schedule_per_sequence: 7.11569e-06 s
eager_launch: 2.33244e-05 s
eager_latent_layer: 0.0007045 s
launch_overhead: 3.28897e-07 s
fixed_cost: '0.917099'
gemm_speed: 95.6926%
expert_speed: 54.83%
expert_read_speed: 76.6756%
prompt_attention_speed: 67.6845%
decode_attention_speed: 80.399%
elementwise_speed: 65.4044%
collective_wait: 7.38769e-07 s
eager_exposed: 14.7004%
calibrated_on:
- b200
- b300
- gb200
- h200
prompt_overhead: 0.000378598 s
handoff_host_overhead: 0.0016301 s
first_use_stall: 0.033482 s
expert_row_speed: 67.2662%
cases:
  block-scales:
    when:
      block_scales: true
    set:
      first_use_stall: 0.880328 s
  trtllm-backend:
    when:
      moe_backend: trtllm
    set:
      fixed_cost: '0.727635'
      expert_read_speed: 91.7187%
      expert_speed: 94.5441%
      expert_row_speed: 64.7168%
