description: "TensorRT-LLM, which admits only what can finish"
scheduler: trtllm
memory_rule: remainder
memory_share:
  value: 90%
  status: published
  source: "TensorRT-LLM's default free_gpu_memory_fraction"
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
collective_overhead:
  value: 1.83 us
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each number of ranks left out"
collective_efficiency:
  value: 42.1%
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each number of ranks left out"
collective_barrier:
  value: 328 ns
  status: measured
  source: aic-allreduce
  note: "fitted to 16 all-reduce rows, with a median error of 5.0%, and 9.8% with each number of ranks left out"
collective_ranks:
  value: [2, 4, 8, 16, 32, 64]
  status: published
  source: trtllm-source
collective_max_size:
  value: 4 MiB
  status: estimated
  range: [1 MiB, 16 MiB]
  source: "A table by device, ranks and size hands larger buffers to NCCL"
collective_gathers: false
exchanges: [trtllm-one-sided, trtllm-two-sided, deepep-normal]
decode_exchanges: [trtllm-one-sided, trtllm-two-sided, deepep-low-latency]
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
chunked_prefill: {value: false, status: published, source: trtllm-source}
async_scheduling: {value: true, status: published, source: trtllm-source}
narrow_prefill_attention: true
max_batch: {value: 2048, status: published, source: trtllm-source}
max_tokens: {value: 8192, status: published, source: trtllm-source}
block_size: {value: 32, status: published, source: trtllm-source}
front_ends: {value: 1, status: published, source: trtllm-source}
graph_sizes:
  value: [1, 2, 4, 8, 16]
  status: published
  source: trtllm-source
  note: with padding on
graph_max_batch: {value: 128, status: published, source: trtllm-source}
request_overhead:
  value: 1.14 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.05 ms, 1.45 ms]
token_overhead:
  value: 1.32 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.19 us, 1.46 us]
relay_latency:
  value: 6.15 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [5.45 ms, 6.25 ms]
chunk_overhead:
  value: 28.2 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [28.1 us, 30 us]
proxy_overhead:
  value: 12 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [12 ms, 15.3 ms]
step_overhead:
  value: 65.1 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [65.1 us, 78.8 us]
sequence_overhead:
  value: 3.37 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [3.21 us, 3.71 us]
prefill_overhead:
  value: 1.67 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [1.61 ms, 2.15 ms]
draft_overhead:
  value: 151 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [133 us, 200 us]
rank_sync:
  value: 163 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [157 us, 270 us]
schedule_overhead:
  value: 418 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [389 us, 447 us]
schedule_per_sequence:
  value: 8.87 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [8.87 us, 9.85 us]
eager_launch:
  value: 22.3 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [19.9 us, 32.5 us]
eager_latent_layer:
  value: 662 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [549 us, 1.03 ms]
launch_overhead:
  value: 281 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [265 ns, 288 ns]
fixed_cost:
  value: 0.951
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [0.951, 1]
gemm_speed:
  value: 98.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [89.3%, 100%]
expert_speed:
  value: 58.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [47.6%, 73.7%]
expert_read_speed:
  value: 79.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [76.3%, 83.3%]
prompt_attention_speed:
  value: 63.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [62.9%, 66.5%]
decode_attention_speed:
  value: 89.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [84%, 94.9%]
elementwise_speed:
  value: 57.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [53.6%, 67.3%]
collective_wait:
  value: 738 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [703 ns, 782 ns]
eager_exposed:
  value: 13.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [12.9%, 14.5%]
calibrated_on: [b200, b300, gb200, h200]
prompt_overhead:
  value: 260 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [221 us, 260 us]
handoff_host_overhead:
  value: 2.15 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [2.05 ms, 2.37 ms]
first_use_stall:
  value: 40.9 ms
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [40.7 ms, 76.8 ms]
expert_row_speed:
  value: 45.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  range: [39.6%, 53.2%]
cases:
  block-scales:
    when: {block_scales: true}
    set:
      first_use_stall:
        value: 945 ms
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [818 ms, 1.38 s]
  trtllm-backend:
    when: {moe_backend: trtllm}
    set:
      fixed_cost:
        value: 0.759
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [0.75, 0.915]
      expert_read_speed:
        value: 93.8%
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [90.9%, 100%]
      expert_speed:
        value: 94.1%
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [76.6%, 100%]
      expert_row_speed:
        value: 76.2%
        status: measured
        source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
        range: [55.9%, 92.5%]
