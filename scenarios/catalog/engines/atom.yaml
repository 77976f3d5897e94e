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
  value: 1.05 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [813 us, 1.26 ms]
token_overhead:
  value: 1.42 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.32 us, 1.61 us]
relay_latency:
  value: 5.62 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [5.28 ms, 5.62 ms]
chunk_overhead:
  value: 33.3 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [28 us, 37.8 us]
proxy_overhead:
  value: 22.3 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [19.2 ms, 22.5 ms]
step_overhead:
  value: 102 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [84.9 us, 170 us]
sequence_overhead:
  value: 3.07 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [2.38 us, 4.39 us]
prefill_overhead:
  value: 2.77 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [2.37 ms, 3.03 ms]
draft_overhead:
  value: 323 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [176 us, 504 us]
schedule_overhead:
  value: 522 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [488 us, 527 us]
eager_latent_layer:
  value: 124 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [113 us, 181 us]
launch_overhead:
  value: 299 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [243 ns, 341 ns]
fixed_cost:
  value: 1.26
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.16, 1.45]
gemm_speed:
  value: 79.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [66.3%, 87.6%]
expert_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [90.5%, 100%]
expert_read_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [100%, 100%]
prompt_attention_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [87.8%, 100%]
decode_attention_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [100%, 100%]
elementwise_speed:
  value: 90%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [72.9%, 100%]
collective_wait:
  value: 1.92 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.53 us, 1.97 us]
cases:
  data-parallel:
    when: {data_parallel: true}
    set:
      prefill_hold_steps: {value: 200, status: published, source: atom-source}
      prefill_hold_fill: {value: 90%, status: published, source: atom-source}
      prefill_hold_quiet: {value: 10, status: published, source: atom-source}
  block-scales:
    when: {block_scales: true}
    set:
      first_use_stall:
        value: 30 ms
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [28.6 ms, 167 ms]
rank_sync:
  value: 385 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [372 us, 495 us]
eager_launch:
  value: 29.7 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [29.3 us, 37.6 us]
eager_exposed:
  value: 12.3%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [11.8%, 15.1%]
calibrated_on: [mi300x, mi350x, mi355x, mi455x]
prompt_overhead:
  value: 561 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [314 us, 561 us]
handoff_host_overhead:
  value: 967 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [926 us, 1.04 ms]
first_use_stall:
  value: 388 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [198 ms, 428 ms]
expert_row_speed:
  value: 84.5%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [67.1%, 87.2%]
