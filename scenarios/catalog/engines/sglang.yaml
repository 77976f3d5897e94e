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
  value: 1 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [891 us, 1 ms]
token_overhead:
  value: 925 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [799 ns, 925 ns]
relay_latency:
  value: 4.14 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [3.95 ms, 4.94 ms]
chunk_overhead:
  value: 27.9 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [27.8 us, 30 us]
proxy_overhead:
  value: 21.5 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [19.2 ms, 25 ms]
step_overhead:
  value: 135 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [126 us, 148 us]
sequence_overhead:
  value: 15.6 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [12.1 us, 15.9 us]
prefill_overhead:
  value: 3.25 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [3 ms, 5.05 ms]
draft_overhead:
  value: 277 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [248 us, 293 us]
rank_sync:
  value: 1.95 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.24 ms, 3.05 ms]
schedule_overhead:
  value: 1.6 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [997 us, 2 ms]
schedule_per_sequence:
  value: 13.1 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [11.6 us, 15.8 us]
eager_launch:
  value: 48.7 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [44 us, 83.3 us]
eager_latent_layer:
  value: 163 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [116 us, 200 us]
launch_overhead:
  value: 311 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [311 ns, 391 ns]
fixed_cost:
  value: 0.914
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.904, 1.01]
gemm_speed:
  value: 87.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [75.6%, 90.4%]
expert_speed:
  value: 49.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [33%, 77.5%]
expert_read_speed:
  value: 98.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [96.9%, 100%]
decode_attention_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [91.5%, 100%]
elementwise_speed:
  value: 83.3%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [80%, 85.3%]
cases:
  large-memory:
    when:
      memory_from: {value: 160 GiB, status: published, source: sglang-source}
    set:
      max_tokens: {value: 16384, status: published, source: sglang-source}
      graph_prefill_tokens: {value: 16384, status: published, source: sglang-source}
  rocm:
    when:
      architectures: [cdna2, cdna3, cdna4, cdna5]
    set:
      prefill_overhead:
        value: 3.29 ms
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [3 ms, 3.75 ms]
      expert_speed:
        value: 58.8%
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [56%, 70%]
      fixed_cost:
        value: 1.16
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [0.961, 1.19]
      eager_launch:
        value: 58.7 us
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [35 us, 60.2 us]
      graph_prefill_tokens: {value: 0, status: published, source: sglang-source}
  earlier-releases:
    when:
      before:
        value: 2026-07-01
        status: estimated
        source: Between the releases that were read
    set:
      graph_prefill_tokens: {value: 0, status: published, source: sglang-0.5.6}
  earlier-speculation:
    when:
      before:
        value: 2026-07-01
        status: estimated
        source: Between the releases that were read
      speculation: true
    set:
      async_scheduling: {value: false, status: published, source: sglang-0.5.6}
  speculation:
    when: {speculation: true}
    set:
      decode_attention_speed:
        value: 55.9%
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [55.9%, 69.9%]
      max_batch: {value: 48, status: published, source: sglang-source}
  rocm-block-scales:
    when:
      architectures: [cdna2, cdna3, cdna4, cdna5]
      block_scales: true
    set:
      first_use_stall:
        value: 1.44 s
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [300 ms, 1.44 s]
eager_exposed:
  value: 15%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [14.8%, 16%]
prompt_attention_speed:
  value: 72.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [72.6%, 81.9%]
collective_wait:
  value: 2.02 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.51 us, 2.12 us]
calibrated_on: [b200, b300, gb200, h100, h200, mi300x, mi355x]
prompt_overhead:
  value: 412 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [262 us, 544 us]
handoff_host_overhead:
  value: 4.1 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [2.32 ms, 5.47 ms]
first_use_stall:
  value: 415 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [392 ms, 465 ms]
expert_row_speed:
  value: 42.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [39.1%, 56.3%]
