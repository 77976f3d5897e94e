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
request_overhead: 0.000839634 s
token_overhead: 1.37748e-06 s
relay_latency: 0.00611212 s
chunk_overhead: 3.51601e-05 s
proxy_overhead: 0.0218507 s
step_overhead: 0.000101018 s
sequence_overhead: 2.82227e-06 s
prefill_overhead: 0.00286143 s
draft_overhead: 0.000347114 s
schedule_overhead: 0.000540952 s
eager_latent_layer: 0.000187518 s
launch_overhead: 2.78405e-07 s
fixed_cost: '1.28734'
gemm_speed: 87.5414%
expert_speed: 92.0238%
expert_read_speed: 93.0038%
prompt_attention_speed: 100%
decode_attention_speed: 100%
elementwise_speed: 89.625%
collective_wait: 1.92594e-06 s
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
      first_use_stall: 0.0336199 s
rank_sync: 0.000407701 s
eager_launch: 3.13439e-05 s
eager_exposed: 12.1217%
calibrated_on:
- mi300x
- mi350x
- mi355x
- mi455x
prompt_overhead: 0.000623323 s
handoff_host_overhead: 0.00111795 s
first_use_stall: 0.378243 s
expert_row_speed: 72.1067%
