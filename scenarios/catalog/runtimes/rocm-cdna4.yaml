description: ROCm and AITER on CDNA 4
base: typical
launched: {value: 2025-06-12, status: published, source: "AMD's launch of MI355X"}
last_measured: {value: 2026-08-10, status: measured, source: atom-runs}
indexer_overhead:
  value: 21.3 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [8.99 us, 21.3 us]
gemm_speed:
  value: 66.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [66.7%, 130%]
expert_speed:
  value: 96.9%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [73%, 97.4%]
expert_read_speed:
  value: 164%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [118%, 164%]
prompt_attention_speed:
  value: 200%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [193%, 200%]
decode_attention_speed:
  value: 100%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [100%, 165%]
elementwise_speed:
  value: 193%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [144%, 200%]
gemm_read_speed:
  value: 105%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [70.4%, 129%]
gemm_8bit_speed:
  value: 116%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [62.2%, 155%]
gemm_block_speed:
  value: 53.8%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [41.7%, 56%]
gemm_4bit_speed:
  value: 145%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [115%, 200%]
expert_8bit_speed:
  value: 57.5%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [55.7%, 77.9%]
expert_4bit_speed:
  value: 122%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [91.2%, 133%]
narrow_expert_read_speed:
  value: 64.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [50%, 90%]
latent_attention_speed:
  value: 22.3%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [22.3%, 103%]
latent_read_speed:
  value: 79%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [69%, 81.9%]
sparse_attention_speed:
  value: 62.7%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [56.6%, 81.1%]
fixed_cost:
  value: 0.447
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.378, 0.46]
attention_overhead:
  value: 2.7 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [2.5 us, 5.45 us]
latent_overhead:
  value: 10.9 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [8.67 us, 13.9 us]
sparse_overhead:
  value: 13.6 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [12.5 us, 23.3 us]
expert_overhead:
  value: 3.36 us
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [2.82 us, 3.57 us]
collective_wait:
  value: 641 ns
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [641 ns, 895 ns]
launch_cost:
  value: 0.923
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [0.923, 1.11]
indexer_speed:
  value: 71.6%
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  range: [58.4%, 74%]
