description: "CUDA, FlashAttention, FlashInfer and CUTLASS on Hopper"
base: typical
launched: {value: 2022-09-20, status: published, source: "NVIDIA's announcement that H100 was in full production"}
last_measured: {value: 2026-05-20, status: measured, source: inferencex-runs}
gemm_speed:
  value: 123%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [90.7%, 123%]
expert_speed:
  value: 98.4%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [82.2%, 110%]
expert_read_speed:
  value: 112%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [109%, 118%]
prompt_attention_speed:
  value: 92.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [88%, 105%]
decode_attention_speed:
  value: 107%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [93.6%, 110%]
elementwise_speed:
  value: 182%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [138%, 200%]
gemm_read_speed:
  value: 104%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [98.8%, 112%]
gemm_8bit_speed:
  value: 90%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [88.2%, 106%]
gemm_block_speed:
  value: 43.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [43.8%, 109%]
expert_8bit_speed:
  value: 18.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [17.6%, 80.4%]
expert_widened_speed:
  value: 128%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [73.4%, 173%]
narrow_expert_read_speed:
  value: 115%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [84%, 121%]
latent_attention_speed:
  value: 85.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [77.9%, 85.6%]
latent_read_speed:
  value: 91.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [90.9%, 106%]
sparse_attention_speed:
  value: 65.2%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [57.6%, 71.9%]
fixed_cost:
  value: 0.998
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.987, 1.09]
attention_overhead:
  value: 4.17 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [3.68 us, 4.95 us]
latent_overhead:
  value: 12 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [10.3 us, 12.4 us]
sparse_overhead:
  value: 20.1 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [18.8 us, 21 us]
expert_overhead:
  value: 13.5 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [11.3 us, 15.2 us]
collective_wait:
  value: 1.03 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [654 ns, 1.03 us]
launch_cost:
  value: 1.78
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.609, 1.88]
indexer_speed:
  value: 69.3%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [68.2%, 70.3%]
indexer_overhead:
  value: 10 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [9.73 us, 10.2 us]
