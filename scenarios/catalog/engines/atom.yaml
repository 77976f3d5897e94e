description: AMD's ATOM on AITER kernels, which runs prompts ahead of decoding
scheduler: atom
prompts_first:
  value: true
  status: published
  source: ATOM's scheduling guide
memory_share:
  value: 90%
  status: published
  source: ATOM's default gpu_memory_utilization
memory_margin:
  value: 2%
  status: published
  source: ROCm/ATOM:atom/model_engine/model_runner.py at ffdf3bb5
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
graph_memory:
  value: 0.5 GiB
  status: estimated
  range:
  - 0 GiB
  - 3 GiB
  source: Engines measure it; it grows with the layers and the captured sizes
sampler_memory:
  value: 11 B
  status: estimated
  range:
  - 6 B
  - 32 B
  source: The FP32 and 16-bit copies of the logits that sampling makes
max_batch:
  value: 512
  status: published
  source: ATOM's default max_num_seqs
max_tokens:
  value: 16384
  status: published
  source: ATOM's default max_num_batched_tokens
block_size:
  value: 16
  status: published
  source: ATOM's default kv_cache_block_size
collective_overhead:
  value: 4.31 us
  status: measured
  source: vllm-pr39080
  note: fitted to 7 all-reduce rows, with a median error of 3.9%, and 5.3% with every
    5th row left out
collective_efficiency:
  value: 100%
  status: measured
  source: vllm-pr39080
  note: fitted to 7 all-reduce rows, with a median error of 3.9%, and 5.3% with every
    5th row left out
collective_barrier:
  value: 238 ns
  status: measured
  source: vllm-pr39080
  note: fitted to 7 all-reduce rows, with a median error of 3.9%, and 5.3% with every
    5th row left out
collective_ranks:
  value:
  - 2
  - 4
  - 6
  - 8
  status: published
  source: aiter-source
collective_max_size:
  value: 64 MiB
  status: published
  source: aiter-source
exchanges:
- mori
quantises_dispatch: false
handoff_overhead:
  value: 1 ms
  status: estimated
  range:
  - 300 us
  - 3 ms
  source: Between those of vLLM and SGLang
handoff_efficiency:
  value: 80%
  status: estimated
  range:
  - 60%
  - 95%
  source: Between those of vLLM and SGLang
async_scheduling:
  value: true
  status: published
  source: atom-source
front_ends:
  value: 1
  status: published
  source: atom-source
graph_sizes:
  value:
  - 1
  - 2
  - 4
  - 8
  - 16
  - 32
  - 48
  - 64
  - 128
  - 256
  status: published
  source: atom-source
graph_max_batch:
  value: 256
  status: published
  source: atom-source
request_overhead: 0.000813376 s
token_overhead: 1.3657e-06 s
relay_latency: 0.00636108 s
chunk_overhead: 3.53022e-05 s
proxy_overhead: 0.0221356 s
step_overhead: 0.000104045 s
sequence_overhead: 2.71736e-06 s
prefill_overhead: 0.00285827 s
draft_overhead: 0.000344281 s
schedule_overhead: 0.000541585 s
eager_latent_layer: 0.00018618 s
launch_overhead: 2.91682e-07 s
fixed_cost: '1.28579'
gemm_speed: 89.9158%
expert_speed: 85.6391%
expert_read_speed: 91.189%
prompt_attention_speed: 100%
decode_attention_speed: 100%
elementwise_speed: 89.1168%
collective_wait: 2.09597e-06 s
cases:
  data-parallel:
    when:
      data_parallel: true
    set:
      prefill_hold_steps:
        value: 200
        status: published
        source: atom-source
      prefill_hold_fill:
        value: 90%
        status: published
        source: atom-source
      prefill_hold_quiet:
        value: 10
        status: published
        source: atom-source
  block-scales:
    when:
      block_scales: true
    set:
      first_use_stall: 0.03266 s
rank_sync: 0.000409867 s
eager_launch: 3.16011e-05 s
eager_exposed: 11.9671%
calibrated_on:
- mi300x
- mi350x
- mi355x
- mi455x
prompt_overhead: 0.000584335 s
handoff_host_overhead: 0.00100296 s
first_use_stall: 0.383859 s
expert_row_speed: 72.207%
