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
request_overhead: 0.000781442 s
token_overhead: 1.41938e-06 s
relay_latency: 0.00683879 s
chunk_overhead: 2.56213e-05 s
proxy_overhead: 0.00932107 s
step_overhead: 5.1723e-05 s
sequence_overhead: 3.34379e-06 s
prefill_overhead: 0.00156823 s
draft_overhead: 0.000138837 s
rank_sync: 0.000143786 s
schedule_overhead: 0.000322795 s
schedule_per_sequence: 7.14162e-06 s
eager_launch: 2.33287e-05 s
eager_latent_layer: 0.000696046 s
launch_overhead: 3.18403e-07 s
fixed_cost: '0.925819'
gemm_speed: 95.2241%
expert_speed: 54.6446%
expert_read_speed: 76.9584%
prompt_attention_speed: 67.686%
decode_attention_speed: 77.7107%
elementwise_speed: 65.7221%
collective_wait: 7.49606e-07 s
eager_exposed: 14.3188%
calibrated_on:
- b200
- b300
- gb200
- h200
prompt_overhead: 0.000377243 s
handoff_host_overhead: 0.00172197 s
first_use_stall: 0.0319506 s
expert_row_speed: 69.1887%
cases:
  block-scales:
    when:
      block_scales: true
    set:
      first_use_stall: 0.917676 s
  trtllm-backend:
    when:
      moe_backend: trtllm
    set:
      fixed_cost: '0.737687'
      expert_read_speed: 92.1308%
      expert_speed: 94.3709%
      expert_row_speed: 65.2363%
