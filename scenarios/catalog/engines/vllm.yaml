description: vLLM with graph replay, chunked prefill and its own all-reduce
token_overhead: {value: 1 us, status: estimated, range: [0.3 us, 3 us], source: A tokeniser at about a million tokens a second on one core}
expert_speed:
  value: 40%
  status: estimated
  range: [15%, 80%]
  source: One figure for every engine, since few have been measured on more than one model with experts
  note: fits to single engines give 14-60%
memory_share: {value: 90%, status: published, source: vLLM's default gpu_memory_utilization}
max_batch: {value: 256, status: estimated, range: [128, 1024], source: vLLM's max_num_seqs, note: its default varies with release and device}
max_tokens:
  value: 4096
  status: estimated
  range: [2048, 8192]
  source: vLLM's max_num_batched_tokens
  note: its default is 2048 or 8192 by release and device, and runs that do not state it fit a value between
block_size: {value: 16, status: published, source: vLLM's default block_size}
