description: "vLLM, whose steps mix prompts with decoding"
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
  note: "release 0.12 sorts the vocabulary, which takes about 28 B"
collective_overhead:
  value: 964 ns
  status: measured
  source: "NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator at 095f58a5; A contributor's times on 8 MI355X, vllm-project/vllm pull request 39080"
  note: "fitted to 23 all-reduce rows, with a median error of 7.2%, and 14.6% with each source left out"
collective_efficiency:
  value: 75.3%
  status: measured
  source: "NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator at 095f58a5; A contributor's times on 8 MI355X, vllm-project/vllm pull request 39080"
  note: "fitted to 23 all-reduce rows, with a median error of 7.2%, and 14.6% with each source left out"
collective_barrier:
  value: 3.29 us
  status: measured
  source: "NVIDIA's times of the engines' all-reduce on H100, B200 and GB200, ai-dynamo/aiconfigurator at 095f58a5; A contributor's times on 8 MI355X, vllm-project/vllm pull request 39080"
  note: "fitted to 23 all-reduce rows, with a median error of 7.2%, and 14.6% with each source left out"
collective_ranks:
  value: [2, 4, 6, 8, 16]
  status: published
  source: vllm-source
collective_max_size: {value: 8 MiB, status: published, source: vllm-source}
collective_gathers: false
exchanges:
  value: [trtllm-one-sided]
  status: published
  source: vllm-source
sparse_query_sharding:
  value: [hopper, blackwell, blackwell-ultra]
  status: published
  source: vllm-source
handoff_overhead:
  value: 375 us
  status: measured
  source: mooncake-vllm
  note: "a line through 9 hand-offs by Mooncake, with a median error of 3.2%"
handoff_efficiency: {value: 74.3%, status: measured, source: mooncake-vllm, note: the same line}
memory_share:
  value: 92%
  status: published
  source: vllm-source
  note: "release 0.36 takes what is free after warm-up, or else this"
async_scheduling: {value: true, status: published, source: vllm-source}
max_batch: {value: 1024, status: published, source: vllm-source}
max_tokens: {value: 8192, status: published, source: vllm-source}
block_size: {value: 64, status: published, source: vllm-source}
front_ends: {value: 1, status: published, source: vllm-source}
graph_sizes:
  value: [1, 2, 4, 8, 16]
  status: published
  source: vllm-source
  note: the real sizes go by 16 beyond 256
graph_max_batch: {value: 512, status: published, source: vllm-source}
graph_prefill_tokens: {value: 512, status: published, source: vllm-source}
request_overhead:
  value: 872 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [791 us, 884 us]
token_overhead:
  value: 1.04 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [873 ns, 1.04 us]
relay_latency:
  value: 9.93 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [7.54 ms, 10.3 ms]
chunk_overhead:
  value: 33.6 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [28.6 us, 35.2 us]
proxy_overhead:
  value: 21.7 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [20 ms, 21.7 ms]
step_overhead:
  value: 115 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [115 us, 161 us]
sequence_overhead:
  value: 7.72 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [6.7 us, 8.35 us]
prefill_overhead:
  value: 2.02 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.99 ms, 2.9 ms]
rank_sync:
  value: 545 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [500 us, 556 us]
piecewise_launch:
  value: 123 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [114 us, 187 us]
eager_launch:
  value: 31.5 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [26.6 us, 45.2 us]
eager_latent_layer:
  value: 201 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [181 us, 230 us]
launch_overhead:
  value: 278 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [278 ns, 311 ns]
fixed_cost:
  value: 0.871
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.871, 0.923]
gemm_speed:
  value: 80.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [75.1%, 100%]
expert_speed:
  value: 72%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [63.7%, 73.2%]
expert_read_speed:
  value: 94.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [89.3%, 100%]
prompt_attention_speed:
  value: 83.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [79.7%, 87.5%]
decode_attention_speed:
  value: 91.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [91.2%, 100%]
collective_wait:
  value: 1.35 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.35 us, 1.56 us]
cases:
  large-memory:
    when:
      memory_from: {value: 160 GiB, status: published, source: vllm-source}
    set:
      max_tokens: {value: 16384, status: published, source: vllm-source}
  blackwell:
    when:
      architectures: [blackwell, blackwell-ultra]
    set:
      graph_prefill_tokens: {value: 8192, status: published, source: vllm-source}
      narrow_prefill_attention: true
  earlier-releases:
    when:
      before:
        value: 2026-07-01
        status: estimated
        source: Between the releases that were read
    set:
      max_tokens: {value: 8192, status: published, source: vllm-0.12}
      graph_prefill_tokens: {value: 512, status: published, source: vllm-0.12}
      block_size: {value: 16, status: published, source: vllm-0.12}
      memory_share: {value: 90%, status: published, source: vllm-0.12}
  before-async-scheduling:
    when:
      before:
        value: 2026-01-20
        status: estimated
        source: Between the releases that were read
    set:
      async_scheduling: {value: false, status: published, source: vllm-0.12}
  small-memory:
    when:
      memory_below: {value: 70 GiB, status: published, source: vllm-source}
    set:
      max_tokens: {value: 2048, status: published, source: vllm-source}
      max_batch: {value: 256, status: published, source: vllm-source}
schedule_overhead:
  value: 429 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [429 us, 483 us]
schedule_per_sequence:
  value: 10 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [9.5 us, 12.4 us]
eager_exposed:
  value: 13%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [13%, 15%]
elementwise_speed:
  value: 61.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [60.2%, 77%]
calibrated_on: [b200, b300, gb200, h100, h200, mi300x]
prompt_overhead:
  value: 297 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [284 us, 333 us]
handoff_host_overhead:
  value: 1.1 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1 ms, 1.11 ms]
first_use_stall:
  value: 23.1 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [23.1 ms, 46.5 ms]
expert_row_speed:
  value: 92.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [67.7%, 98.9%]
