description: "AMD's ATOM on AITER kernels, which runs prompts ahead of decoding"
scheduler: atom
prompts_first: {value: true, status: published, source: "ATOM's scheduling guide"}
memory_share: {value: 90%, status: published, source: "ATOM's default gpu_memory_utilization"}
memory_margin:
  value: 2%
  status: published
  source: "ROCm/ATOM:atom/model_engine/model_runner.py at ffdf3bb5"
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
max_batch: {value: 512, status: published, source: "ATOM's default max_num_seqs"}
max_tokens: {value: 16384, status: published, source: "ATOM's default max_num_batched_tokens"}
block_size: {value: 16, status: published, source: "ATOM's default kv_cache_block_size"}
collective_overhead:
  value: 4.31 us
  status: measured
  source: vllm-pr39080
  note: "fitted to 7 all-reduce rows, with a median error of 3.9%, and 5.3% with every 5th row left out"
collective_efficiency:
  value: 100%
  status: measured
  source: vllm-pr39080
  note: "fitted to 7 all-reduce rows, with a median error of 3.9%, and 5.3% with every 5th row left out"
collective_barrier:
  value: 238 ns
  status: measured
  source: vllm-pr39080
  note: "fitted to 7 all-reduce rows, with a median error of 3.9%, and 5.3% with every 5th row left out"
collective_ranks:
  value: [2, 4, 6, 8]
  status: published
  source: aiter-source
collective_max_size: {value: 64 MiB, status: published, source: aiter-source}
exchanges: [mori]
quantises_dispatch: false
handoff_overhead:
  value: 1 ms
  status: estimated
  range: [300 us, 3 ms]
  source: Between those of vLLM and SGLang
handoff_efficiency:
  value: 80%
  status: estimated
  range: [60%, 95%]
  source: Between those of vLLM and SGLang
async_scheduling: {value: true, status: published, source: atom-source}
front_ends: {value: 1, status: published, source: atom-source}
graph_sizes:
  value: [1, 2, 4, 8, 16, 32, 48, 64, 128, 256]
  status: published
  source: atom-source
graph_max_batch: {value: 256, status: published, source: atom-source}
request_overhead:
  value: 5.01 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [3.17 ms, 5.01 ms]
token_overhead:
  value: 1.25 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.25 us, 1.72 us]
relay_latency:
  value: 3.76 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [3.3 ms, 4.4 ms]
chunk_overhead:
  value: 34.5 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [28 us, 34.5 us]
proxy_overhead:
  value: 24 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [21.9 ms, 24 ms]
step_overhead:
  value: 103 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [80.9 us, 128 us]
sequence_overhead:
  value: 2.33 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.36 us, 2.37 us]
prefill_overhead:
  value: 5.15 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [990 us, 5.15 ms]
draft_overhead:
  value: 530 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [250 us, 530 us]
schedule_overhead:
  value: 115 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [115 us, 497 us]
eager_latent_layer:
  value: 97.2 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [97.2 us, 159 us]
launch_overhead:
  value: 340 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [208 ns, 367 ns]
fixed_cost:
  value: 1.07
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.753, 1.34]
gemm_speed:
  value: 88.5%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [68.5%, 100%]
expert_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [100%, 100%]
expert_read_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [93.5%, 100%]
prompt_attention_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [70.3%, 100%]
decode_attention_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [100%, 100%]
elementwise_speed:
  value: 70.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [53.5%, 84.2%]
collective_wait:
  value: 1.58 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [1.35 us, 3.84 us]
cases:
  data-parallel:
    when: {data_parallel: true}
    set:
      prefill_hold_steps: {value: 200, status: published, source: atom-source}
      prefill_hold_fill: {value: 90%, status: published, source: atom-source}
      prefill_hold_quiet: {value: 10, status: published, source: atom-source}
rank_sync:
  value: 431 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [415 us, 514 us]
eager_launch:
  value: 39.8 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [28.2 us, 39.8 us]
eager_exposed:
  value: 15.3%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [11.4%, 15.3%]
calibrated_on: [mi300x, mi350x, mi355x, mi455x]
