description: "CUDA, FlashInfer and TensorRT-LLM's kernels on Blackwell and Blackwell Ultra"
base: typical
launched: {value: 2025-02-01, status: estimated, source: "When cloud providers first offered it"}
last_measured: {value: 2026-06-11, status: measured, source: inferencex-runs}
gemm_speed:
  value: 113%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [91.1%, 133%]
expert_speed:
  value: 200%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [143%, 200%]
expert_read_speed:
  value: 103%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [103%, 107%]
prompt_attention_speed:
  value: 105%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [98.3%, 112%]
decode_attention_speed:
  value: 123%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [110%, 123%]
elementwise_speed:
  value: 39%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [38.9%, 59.5%]
gemm_read_speed:
  value: 119%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [118%, 138%]
gemm_8bit_speed:
  value: 127%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [98.2%, 151%]
gemm_block_speed:
  value: 28%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [20.9%, 54%]
gemm_4bit_speed:
  value: 101%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [93.5%, 116%]
expert_8bit_speed:
  value: 200%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [107%, 200%]
expert_4bit_speed:
  value: 56.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [56.1%, 85.1%]
expert_widened_speed:
  value: 82.5%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [66.5%, 82.5%]
narrow_expert_read_speed:
  value: 191%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [137%, 195%]
latent_attention_speed:
  value: 72.1%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [72.1%, 89.9%]
latent_read_speed:
  value: 83.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [73.6%, 87.7%]
fixed_cost:
  value: 0.699
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.66, 0.719]
attention_overhead:
  value: 2.45 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [2.45 us, 3.32 us]
latent_overhead:
  value: 8.43 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [7.29 us, 9.16 us]
expert_overhead:
  value: 3.97 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [3.88 us, 5.42 us]
collective_wait:
  value: 596 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [596 ns, 718 ns]
launch_cost:
  value: 1.49
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.759, 1.59]
