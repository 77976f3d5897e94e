description: SGLang, which runs prompts ahead of decoding
scheduler: sglang
memory_rule: static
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
collective_overhead:
  value: 660 ns
  status: measured
  source: aic-allreduce
  note: fitted to 16 all-reduce rows, with a median error of 7.2%, and 15.5% with
    each number of ranks left out
collective_efficiency:
  value: 72.6%
  status: measured
  source: aic-allreduce
  note: fitted to 16 all-reduce rows, with a median error of 7.2%, and 15.5% with
    each number of ranks left out
collective_barrier:
  value: 1.66 us
  status: measured
  source: aic-allreduce
  note: fitted to 16 all-reduce rows, with a median error of 7.2%, and 15.5% with
    each number of ranks left out
collective_ranks:
  value:
  - 2
  - 3
  - 4
  - 5
  - 6
  - 7
  - 8
  - 16
  status: published
  source: sglang-source
collective_max_size:
  value: 16 MiB
  status: published
  source: sglang-source
collective_gathers: false
exchanges:
- deepep-normal
- mori
decode_exchanges:
- deepep-low-latency
- mori-low-latency
handoff_overhead:
  value: 1.83 ms
  status: measured
  source: mooncake-sglang
  note: a line through 9 hand-offs by Mooncake, with a median error of 1.1%
handoff_efficiency:
  value: 87.3%
  status: measured
  source: mooncake-sglang
  note: the same line
prompts_first:
  value: true
  status: published
  source: sglang-source
async_scheduling:
  value: true
  status: published
  source: sglang-source
round_robin_ranks:
  value: true
  status: published
  source: sglang-source
streams_cache:
  value: true
  status: published
  source: sglang-source
divides_limits:
  value: true
  status: published
  source: sglang-source
max_batch:
  value: 4096
  status: published
  source: sglang-source
  note: 2048 to 4096, by the size of the cache
max_tokens:
  value: 8192
  status: published
  source: sglang-source
block_size:
  value: 16
  status: estimated
  source: Its page is 1 token, or up to 64 as the attention backend needs
  range:
  - 1
  - 64
front_ends:
  value: 1
  status: published
  source: sglang-source
graph_sizes:
  value:
  - 1
  - 2
  - 4
  - 8
  - 16
  status: published
  source: sglang-source
graph_max_batch:
  value: 512
  status: published
  source: sglang-source
graph_prefill_tokens:
  value: 8192
  status: published
  source: sglang-source
  note: its chunk size
request_overhead: 0.000802323 s
token_overhead: 1.3877e-06 s
relay_latency: 0.00440384 s
chunk_overhead: 2.15217e-05 s
proxy_overhead: 0.0116825 s
step_overhead: 9.57968e-05 s
sequence_overhead: 2.03277e-05 s
prefill_overhead: 0.00227434 s
draft_overhead: 0.000289359 s
rank_sync: 0.00262498 s
schedule_overhead: 0.00139481 s
schedule_per_sequence: 9.42942e-06 s
eager_launch: 4.99716e-05 s
eager_latent_layer: 0.000222816 s
launch_overhead: 1.92616e-07 s
fixed_cost: '0.905963'
gemm_speed: 83.8323%
expert_speed: 44.2232%
expert_read_speed: 100%
decode_attention_speed: 90.1789%
elementwise_speed: 96.1702%
cases:
  large-memory:
    when:
      memory_from:
        value: 160 GiB
        status: published
        source: sglang-source
    set:
      max_tokens:
        value: 16384
        status: published
        source: sglang-source
      graph_prefill_tokens:
        value: 16384
        status: published
        source: sglang-source
  rocm:
    when:
      architectures:
      - cdna2
      - cdna3
      - cdna4
      - cdna5
    set:
      prefill_overhead: 0.00187958 s
      expert_speed: 66.4688%
      fixed_cost: '1.04136'
      eager_launch: 6.66422e-05 s
      graph_prefill_tokens:
        value: 0
        status: published
        source: sglang-source
  earlier-releases:
    when:
      before:
        value: 2026-07-01
        status: estimated
        source: Between the releases that were read
    set:
      graph_prefill_tokens:
        value: 0
        status: published
        source: sglang-0.5.6
  earlier-speculation:
    when:
      before:
        value: 2026-07-01
        status: estimated
        source: Between the releases that were read
      speculation: true
    set:
      async_scheduling:
        value: false
        status: published
        source: sglang-0.5.6
  speculation:
    when:
      speculation: true
    set:
      decode_attention_speed: 48.3307%
      max_batch:
        value: 48
        status: published
        source: sglang-source
  rocm-block-scales:
    when:
      architectures:
      - cdna2
      - cdna3
      - cdna4
      - cdna5
      block_scales: true
    set:
      first_use_stall: 1.46732 s
eager_exposed: 17.9246%
prompt_attention_speed: 79.4651%
collective_wait: 2.51784e-06 s
calibrated_on:
- b200
- b300
- gb200
- h100
- h200
- mi300x
- mi355x
prompt_overhead: 0.00116682 s
handoff_host_overhead: 0.00424336 s
first_use_stall: 0.389311 s
expert_row_speed: 40.3182%
