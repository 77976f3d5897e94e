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
graph_sizes: {value: [1, 2, 4, 8, 16, 32, 48, 64, 128, 256], status: published, source: atom-source}
graph_max_batch: {value: 256, status: published, source: atom-source}
request_overhead: 5.32e3 us
token_overhead: 1.03 us
relay_latency: 4.68e3 us
chunk_overhead: 28.7 us
proxy_overhead: 2.09e4 us
step_overhead: 132 us
sequence_overhead: 3.59 us
prefill_overhead: 4.38e3 us
draft_overhead: 497 us
schedule_overhead: 516 us
eager_latent_layer: 115 us
launch_overhead: 0.388 us
fixed_cost: 1.05
gemm_speed: 73.9%
expert_speed: 87.2%
expert_read_speed: 100%
prompt_attention_speed: 95.4%
decode_attention_speed: 100%
elementwise_speed: 62.6%
collective_wait: 1.8 us
cases:
  data-parallel:
    when: {data_parallel: true}
    set:
      prefill_hold_steps: {value: 200, status: published, source: atom-source}
      prefill_hold_fill: {value: 90%, status: published, source: atom-source}
      prefill_hold_quiet: {value: 10, status: published, source: atom-source}
