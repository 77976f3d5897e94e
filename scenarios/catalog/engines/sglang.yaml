description: SGLang with graph replay, and prompt chunks mixed with decoding
token_overhead: {value: 1 us, status: estimated, range: [0.3 us, 3 us], source: A tokeniser at about a million tokens a second on one core}
expert_speed:
  value: 40%
  status: estimated
  range: [15%, 80%]
  source: One figure for every engine, since few have been measured on more than one model with experts
  note: fits to single engines give 14-60%
memory_share: {value: 90%, status: estimated, range: [80%, 95%], source: SGLang's mem_fraction_static, note: its default varies with the device}
max_batch: {value: 512, status: estimated, range: [256, 4096], source: SGLang's max_running_requests, note: its default follows from the cache}
max_tokens: {value: 8192, status: published, source: SGLang's default chunked_prefill_size}
block_size: {value: 16, status: estimated, range: [1, 64], source: SGLang's page_size, note: it varies with the attention kernel}
