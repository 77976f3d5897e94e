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
  value: 857 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [857 us, 1.1 ms]
token_overhead:
  value: 1.78 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.41 us, 1.96 us]
relay_latency:
  value: 6.71 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [6.42 ms, 7.38 ms]
chunk_overhead:
  value: 34.2 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [29.1 us, 36.5 us]
proxy_overhead:
  value: 21.1 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [20 ms, 21.3 ms]
step_overhead:
  value: 123 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [123 us, 175 us]
sequence_overhead:
  value: 6.39 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [5.97 us, 7.21 us]
prefill_overhead:
  value: 4.49 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [4.37 ms, 5.21 ms]
rank_sync:
  value: 526 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [500 us, 545 us]
piecewise_launch:
  value: 174 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [153 us, 228 us]
eager_launch:
  value: 36.1 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [30.9 us, 51.6 us]
eager_latent_layer:
  value: 192 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [177 us, 226 us]
launch_overhead:
  value: 324 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [305 ns, 397 ns]
fixed_cost:
  value: 1.22
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.14, 1.24]
gemm_speed:
  value: 73.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [73.2%, 100%]
expert_speed:
  value: 23.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [20.2%, 73.7%]
expert_read_speed:
  value: 75.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [68.8%, 83.5%]
prompt_attention_speed:
  value: 87.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [77.7%, 95.3%]
decode_attention_speed:
  value: 89.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [87%, 100%]
collective_wait:
  value: 1.36 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.32 us, 1.63 us]
cases:
  large-memory:
    when: {memory_from: {value: 160 GiB, status: published, source: vllm-source}}
    set:
      max_tokens: {value: 16384, status: published, source: vllm-source}
  blackwell:
    when:
      architectures: [blackwell, blackwell-ultra]
    set:
      graph_prefill_tokens: {value: 8192, status: published, source: vllm-source}
      narrow_prefill_attention: true
  earlier-releases:
    when: {before: {value: 2026-07-01, status: estimated, source: Between the releases that were read}}
    set:
      max_tokens: {value: 8192, status: published, source: vllm-0.12}
      graph_prefill_tokens: {value: 512, status: published, source: vllm-0.12}
      block_size: {value: 16, status: published, source: vllm-0.12}
      memory_share: {value: 90%, status: published, source: vllm-0.12}
  before-async-scheduling:
    when: {before: {value: 2026-01-20, status: estimated, source: Between the releases that were read}}
    set:
      async_scheduling: {value: false, status: published, source: vllm-0.12}
  small-memory:
    when: {memory_below: {value: 70 GiB, status: published, source: vllm-source}}
    set:
      max_tokens: {value: 2048, status: published, source: vllm-source}
      max_batch: {value: 256, status: published, source: vllm-source}
schedule_overhead:
  value: 598 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [497 us, 638 us]
schedule_per_sequence:
  value: 9.93 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [9.85 us, 10 us]
eager_exposed:
  value: 11.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [11.6%, 16.3%]
elementwise_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [82.7%, 100%]
calibrated_on: [b200, b300, gb200, h100, h200]
