description: vLLM with graph replay, chunked prefill and its own all-reduce
request_overhead: {value: 2 ms, status: estimated, source: Parsing the request and handing it to the engine's process}
token_overhead: {value: 1 us, status: estimated, source: A tokeniser at about a million tokens a second on one core}
step_overhead: {value: 500 us, status: estimated, source: Scheduling and sampling in Python}
sequence_overhead: {value: 5 us, status: estimated, source: Bookkeeping in Python for each sequence}
collective_overhead:
  value: 3.5 us
  status: measured
  source: aiconfigurator
  note: small all-reduces on 2-8 H100 take 4.4-6.4 us, of which 1.6 us is two crossings
memory_share: {value: 90%, status: published, source: vLLM's default gpu_memory_utilization}
max_batch: {value: 256, status: estimated, source: vLLM's max_num_seqs, note: its default varies with release and device}
max_tokens: {value: 8192, status: estimated, source: vLLM's max_num_batched_tokens, note: its default varies with release and device}
block_size: {value: 16, status: published, source: vLLM's default block_size}
