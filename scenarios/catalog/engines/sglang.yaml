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
max_batch: {value: 4096, status: published, source: sglang-source, note: "2048 to 4096, by the size of the cache"}
max_tokens: {value: 8192, status: published, source: sglang-source}
block_size: {value: 16, status: estimated, source: "Its page is 1 token, or up to 64 as the attention backend needs", range: [1, 64]}
front_ends: {value: 1, status: published, source: sglang-source}
graph_sizes: {value: [1, 2, 4, 8, 16], status: published, source: sglang-source}
graph_max_batch: {value: 512, status: published, source: sglang-source}
graph_prefill_tokens: {value: 8192, status: published, source: sglang-source, note: its chunk size}
request_overhead: 859 us
token_overhead: 0.822 us
relay_latency: 5.34e3 us
chunk_overhead: 32.7 us
proxy_overhead: 4.6e4 us
step_overhead: 117 us
sequence_overhead: 3.96 us
prefill_overhead: 5.04e3 us
draft_overhead: 486 us
rank_sync: 1.72e3 us
schedule_overhead: 418 us
schedule_per_sequence: 11.9 us
eager_launch: 67.7 us
eager_latent_layer: 152 us
launch_overhead: 0.338 us
fixed_cost: 1.05
gemm_speed: 76%
expert_speed: 100%
expert_read_speed: 83.8%
decode_attention_speed: 82.1%
elementwise_speed: 34.2%
cases:
  large-memory:
    when: {memory_from: 160 GiB}
    set:
      max_tokens: {value: 16384, status: published, source: sglang-source}
      graph_prefill_tokens: {value: 16384, status: published, source: sglang-source}
  rocm:
    when: {architectures: [cdna2, cdna3, cdna4, cdna5]}
    set:
      prefill_overhead: 3.98e3 us
      expert_speed: 38.5%
      fixed_cost: 0.763
      eager_launch: 64.2 us
      graph_prefill_tokens: {value: 0, status: published, source: sglang-source}
  earlier-releases:
    when: {before: 2026-07-01}
    set:
      graph_prefill_tokens: {value: 0, status: published, source: sglang-0.5.6}
  earlier-speculation:
    when: {before: 2026-07-01, speculation: true}
    set:
      async_scheduling: {value: false, status: published, source: sglang-0.5.6}
  speculation:
    when: {speculation: true}
    set:
      decode_attention_speed: 41.4%
      max_batch: {value: 48, status: published, source: sglang-source}
