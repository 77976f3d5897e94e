description: TensorRT-LLM with graph replay and in-flight batching
token_overhead:
  value: 1 us
  status: estimated
  range: [0.3 us, 3 us]
  source: A tokeniser at about a million tokens a second on one core
expert_speed:
  value: 40%
  status: estimated
  range: [15%, 80%]
  source: Fits to single engines give 14-60%
memory_share:
  value: 90%
  status: estimated
  range: [85%, 97%]
  source: "TensorRT-LLM's free_gpu_memory_fraction"
  note: that is a share of what the weights leave
max_batch: {value: 2048, status: published, source: "TensorRT-LLM's default max_batch_size"}
max_tokens: {value: 8192, status: published, source: "TensorRT-LLM's default max_num_tokens"}
block_size: {value: 32, status: published, source: "TensorRT-LLM's default tokens_per_block"}
request_overhead:
  value: 2.98 ms
  status: measured
  range: [1 ms, 10 ms]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
step_overhead:
  value: 433 us
  status: measured
  range: [100 us, 1.5 ms]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
sequence_overhead:
  value: 35.1 us
  status: measured
  range: [2 us, 40 us]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
launch_overhead:
  value: 429 ns
  status: measured
  range: [100 ns, 1 us]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
gemm_speed:
  value: 89.4%
  status: measured
  range: [70%, 100%]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
prompt_attention_speed:
  value: 63.5%
  status: measured
  range: [40%, 100%]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
decode_attention_speed:
  value: 100%
  status: measured
  range: [70%, 100%]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
collective_overhead:
  value: 7.16 us
  status: measured
  range: [3 us, 12 us]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
collective_efficiency:
  value: 41.6%
  status: measured
  range: [30%, 85%]
  source: aic-nvidia
  note: "fitted to 36 serving rows, with a median error of 14.3%, and 14.5% with every 5th row left out"
calibrated_on: [h100]
eager_launch: {value: 50 us, status: estimated, range: [10 us, 70 us], source: A typical engine's; its runs have no short prompts}
