description: AMD's ATOM on AITER kernels, which runs prompts ahead of decoding
token_overhead: {value: 1 us, status: estimated, range: [0.3 us, 3 us], source: A tokeniser at about a million tokens a second on one core}
expert_speed:
  value: 40%
  status: estimated
  range: [15%, 80%]
  source: One figure for every engine, since few have been measured on more than one model with experts
  note: fits to single engines give 14-60%
prompts_first: {value: true, status: published, source: ATOM's scheduling guide}
memory_share: {value: 90%, status: published, source: ATOM's default gpu_memory_utilization}
max_batch: {value: 512, status: published, source: ATOM's default max_num_seqs}
max_tokens: {value: 16384, status: published, source: ATOM's default max_num_batched_tokens}
block_size: {value: 16, status: published, source: ATOM's default kv_cache_block_size}
