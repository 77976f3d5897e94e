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
memory_share: {value: 92%, status: published, source: vllm-source, note: "release 0.36 takes what is free after warm-up, or else this"}
async_scheduling: {value: true, status: published, source: vllm-source}
max_batch: {value: 1024, status: published, source: vllm-source}
max_tokens: {value: 8192, status: published, source: vllm-source}
block_size: {value: 64, status: published, source: vllm-source}
front_ends: {value: 1, status: published, source: vllm-source}
graph_sizes: {value: [1, 2, 4, 8, 16], status: published, source: vllm-source, note: "the real sizes go by 16 beyond 256"}
graph_max_batch: {value: 512, status: published, source: vllm-source}
graph_prefill_tokens: {value: 512, status: published, source: vllm-source}
request_overhead: 1.04e3 us
token_overhead: 1.47 us
relay_latency: 6.54e3 us
chunk_overhead: 33 us
proxy_overhead: 2.28e4 us
step_overhead: 100 us
sequence_overhead: 5.15 us
prefill_overhead: 4.63e3 us
rank_sync: 549 us
piecewise_launch: 171 us
eager_launch: 39.3 us
eager_latent_layer: 183 us
launch_overhead: 0.307 us
fixed_cost: 1.34
gemm_speed: 74.4%
expert_speed: 19.7%
expert_read_speed: 80.9%
prompt_attention_speed: 91.3%
decode_attention_speed: 75.1%
collective_wait: 1.37 us
cases:
  large-memory:
    when: {memory_from: 160 GiB}
    set:
      max_tokens: {value: 16384, status: published, source: vllm-source}
  blackwell:
    when: {architectures: [blackwell, blackwell-ultra]}
    set:
      graph_prefill_tokens: {value: 8192, status: published, source: vllm-source}
      narrow_prefill_attention: true
  earlier-releases:
    when: {before: 2026-07-01}
    set:
      max_tokens: {value: 8192, status: published, source: vllm-0.12}
      graph_prefill_tokens: {value: 512, status: published, source: vllm-0.12}
      block_size: {value: 16, status: published, source: vllm-0.12}
      memory_share: {value: 90%, status: published, source: vllm-0.12}
  before-async-scheduling:
    when: {before: 2026-01-20}
    set:
      async_scheduling: {value: false, status: published, source: vllm-0.12}
  small-memory:
    when: {memory_below: 70 GiB}
    set:
      max_tokens: {value: 2048, status: published, source: vllm-source}
      max_batch: {value: 256, status: published, source: vllm-source}
