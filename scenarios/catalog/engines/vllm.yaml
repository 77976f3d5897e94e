description: vLLM, whose steps mix prompts with decoding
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
  note: release 0.12 sorts the vocabulary, which takes about 28 B
collective_overhead:
  value: 964 ns
  status: measured
  source: NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator
    at 095f58a5; A contributor's times on 8 MI355X, vllm-project/vllm pull request
    39080
  note: fitted to 23 all-reduce rows, with a median error of 7.2%, and 14.6% with
    each source left out
collective_efficiency:
  value: 75.3%
  status: measured
  source: NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator
    at 095f58a5; A contributor's times on 8 MI355X, vllm-project/vllm pull request
    39080
  note: fitted to 23 all-reduce rows, with a median error of 7.2%, and 14.6% with
    each source left out
collective_barrier:
  value: 3.29 us
  status: measured
  source: NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator
    at 095f58a5; A contributor's times on 8 MI355X, vllm-project/vllm pull request
    39080
  note: fitted to 23 all-reduce rows, with a median error of 7.2%, and 14.6% with
    each source left out
collective_ranks:
  value:
  - 2
  - 4
  - 6
  - 8
  - 16
  status: published
  source: vllm-source
collective_max_size:
  value: 8 MiB
  status: published
  source: vllm-source
collective_gathers: false
exchanges:
  value:
  - trtllm-one-sided
  status: published
  source: vllm-source
sparse_query_sharding:
  value:
  - hopper
  - blackwell
  - blackwell-ultra
  status: published
  source: vllm-source
handoff_overhead:
  value: 375 us
  status: measured
  source: mooncake-vllm
  note: a line through 9 hand-offs by Mooncake, with a median error of 3.2%
handoff_efficiency:
  value: 74.3%
  status: measured
  source: mooncake-vllm
  note: the same line
memory_share:
  value: 92%
  status: published
  source: vllm-source
  note: release 0.36 takes what is free after warm-up, or else this
async_scheduling:
  value: true
  status: published
  source: vllm-source
max_batch:
  value: 1024
  status: published
  source: vllm-source
max_tokens:
  value: 8192
  status: published
  source: vllm-source
block_size:
  value: 64
  status: published
  source: vllm-source
front_ends:
  value: 1
  status: published
  source: vllm-source
graph_sizes:
  value:
  - 1
  - 2
  - 4
  - 8
  - 16
  status: published
  source: vllm-source
  note: the real sizes go by 16 beyond 256
graph_max_batch:
  value: 512
  status: published
  source: vllm-source
graph_prefill_tokens:
  value: 512
  status: published
  source: vllm-source
request_overhead: 0.000817522 s
token_overhead: 1.31605e-06 s
relay_latency: 0.00908288 s
chunk_overhead: 3.16888e-05 s
proxy_overhead: 0.0240571 s
step_overhead: 8.17321e-05 s
sequence_overhead: 8.64545e-06 s
prefill_overhead: 0.0021073 s
rank_sync: 0.000603646 s
piecewise_launch: 0.000151504 s
eager_launch: 3.46771e-05 s
eager_latent_layer: 0.000196874 s
launch_overhead: 2.27065e-07 s
fixed_cost: '0.888107'
gemm_speed: 77.156%
expert_speed: 67.716%
expert_read_speed: 91.3051%
prompt_attention_speed: 90.1843%
decode_attention_speed: 83.1376%
collective_wait: 9.4526e-07 s
cases:
  large-memory:
    when:
      memory_from:
        value: 160 GiB
        status: published
        source: vllm-source
    set:
      max_tokens:
        value: 16384
        status: published
        source: vllm-source
  blackwell:
    when:
      architectures:
      - blackwell
      - blackwell-ultra
    set:
      graph_prefill_tokens:
        value: 8192
        status: published
        source: vllm-source
      narrow_prefill_attention: true
  earlier-releases:
    when:
      before:
        value: 2026-07-01
        status: estimated
        source: Between the releases that were read
    set:
      max_tokens:
        value: 8192
        status: published
        source: vllm-0.12
      graph_prefill_tokens:
        value: 512
        status: published
        source: vllm-0.12
      block_size:
        value: 16
        status: published
        source: vllm-0.12
      memory_share:
        value: 90%
        status: published
        source: vllm-0.12
  before-async-scheduling:
    when:
      before:
        value: 2026-01-20
        status: estimated
        source: Between the releases that were read
    set:
      async_scheduling:
        value: false
        status: published
        source: vllm-0.12
  small-memory:
    when:
      memory_below:
        value: 70 GiB
        status: published
        source: vllm-source
    set:
      max_tokens:
        value: 2048
        status: published
        source: vllm-source
      max_batch:
        value: 256
        status: published
        source: vllm-source
schedule_overhead: 0.000397485 s
schedule_per_sequence: 9.26556e-06 s
eager_exposed: 11.6659%
elementwise_speed: 55.8568%
calibrated_on:
- b200
- b300
- gb200
- h100
- h200
prompt_overhead: 0.000380131 s
handoff_host_overhead: 0.00125909 s
first_use_stall: 0.0125701 s
expert_row_speed: 100%
