description: "SGLang, which runs prompts ahead of decoding"
scheduler: sglang
memory_rule: static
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
collective_overhead:
  value: 660 ns
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 7.2%, and 15.5% with each number of ranks left out"
collective_efficiency:
  value: 72.6%
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 7.2%, and 15.5% with each number of ranks left out"
collective_barrier:
  value: 1.66 us
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 7.2%, and 15.5% with each number of ranks left out"
collective_ranks:
  value: [2, 3, 4, 5, 6, 7, 8, 16]
  status: published
  source: sglang-source
collective_max_size: {value: 16 MiB, status: published, source: sglang-source}
collective_gathers: false
exchanges: [deepep-normal, mori]
decode_exchanges: [deepep-low-latency, mori-low-latency]
handoff_overhead:
  value: 1.83 ms
  status: measured
  source: mooncake-sglang
  note: "a line through 9 hand-offs by Mooncake, with a median error of 1.1%"
handoff_efficiency: {value: 87.3%, status: measured, source: mooncake-sglang, note: the same line}
prompts_first: {value: true, status: published, source: sglang-source}
async_scheduling: {value: true, status: published, source: sglang-source}
round_robin_ranks: {value: true, status: published, source: sglang-source}
streams_cache: {value: true, status: published, source: sglang-source}
divides_limits: {value: true, status: published, source: sglang-source}
max_batch:
  value: 4096
  status: published
  source: sglang-source
  note: "2048 to 4096, by the size of the cache"
max_tokens: {value: 8192, status: published, source: sglang-source}
block_size:
  value: 16
  status: estimated
  source: "Its page is 1 token, or up to 64 as the attention backend needs"
  range: [1, 64]
front_ends: {value: 1, status: published, source: sglang-source}
graph_sizes:
  value: [1, 2, 4, 8, 16]
  status: published
  source: sglang-source
graph_max_batch: {value: 512, status: published, source: sglang-source}
graph_prefill_tokens: {value: 8192, status: published, source: sglang-source, note: its chunk size}
request_overhead:
  value: 985 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [694 us, 1.06 ms]
token_overhead:
  value: 809 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [706 ns, 978 ns]
relay_latency:
  value: 6.37 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [5.66 ms, 6.72 ms]
chunk_overhead:
  value: 33.2 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [27.4 us, 33.2 us]
proxy_overhead:
  value: 41.3 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [30.1 ms, 41.3 ms]
step_overhead:
  value: 151 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [119 us, 181 us]
sequence_overhead:
  value: 5.45 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [4.64 us, 5.66 us]
prefill_overhead:
  value: 2.13 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [2.13 ms, 4.8 ms]
draft_overhead:
  value: 436 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [219 us, 436 us]
rank_sync:
  value: 1.71 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [757 us, 1.9 ms]
schedule_overhead:
  value: 703 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [667 us, 895 us]
schedule_per_sequence:
  value: 10.1 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [8.98 us, 13.7 us]
eager_launch:
  value: 68.9 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [58.2 us, 118 us]
eager_latent_layer:
  value: 175 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [159 us, 233 us]
launch_overhead:
  value: 362 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [333 ns, 411 ns]
fixed_cost:
  value: 1.1
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1, 1.12]
gemm_speed:
  value: 76.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [58.2%, 91.5%]
expert_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [79.8%, 100%]
expert_read_speed:
  value: 86.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [82.5%, 87.9%]
decode_attention_speed:
  value: 91.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [91.2%, 100%]
elementwise_speed:
  value: 42.5%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [27.8%, 49.6%]
cases:
  large-memory:
    when: {memory_from: {value: 160 GiB, status: published, source: sglang-source}}
    set:
      max_tokens: {value: 16384, status: published, source: sglang-source}
      graph_prefill_tokens: {value: 16384, status: published, source: sglang-source}
  rocm:
    when:
      architectures: [cdna2, cdna3, cdna4, cdna5]
    set:
      prefill_overhead:
        value: 3.8 ms
        status: measured
        source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
        range: [3.06 ms, 3.8 ms]
      expert_speed:
        value: 48.4%
        status: measured
        source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
        range: [47.3%, 63.5%]
      fixed_cost:
        value: 0.63
        status: measured
        source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
        range: [0.57, 1.1]
      eager_launch:
        value: 70.9 us
        status: measured
        source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
        range: [53 us, 70.9 us]
      graph_prefill_tokens: {value: 0, status: published, source: sglang-source}
  earlier-releases:
    when: {before: {value: 2026-07-01, status: estimated, source: Between the releases that were read}}
    set:
      graph_prefill_tokens: {value: 0, status: published, source: sglang-0.5.6}
  earlier-speculation:
    when: {before: {value: 2026-07-01, status: estimated, source: Between the releases that were read}, speculation: true}
    set:
      async_scheduling: {value: false, status: published, source: sglang-0.5.6}
  speculation:
    when: {speculation: true}
    set:
      decode_attention_speed:
        value: 59.2%
        status: measured
        source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
        range: [59.2%, 93%]
      max_batch: {value: 48, status: published, source: sglang-source}
eager_exposed:
  value: 17.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [15.8%, 24%]
prompt_attention_speed:
  value: 79.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [79.1%, 95%]
collective_wait:
  value: 1.49 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.49 us, 2.22 us]
calibrated_on: [b200, b300, gb200, h100, h200, mi300x, mi355x]
