description: No software cost at all, to see what the hardware alone allows
request_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
token_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
step_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
sequence_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
launch_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
eager_launch: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
gemm_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
expert_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
prompt_attention_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
decode_attention_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
collective_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
collective_efficiency: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
runtime_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: By definition}
collective_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: By definition}
graph_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: By definition}
sampler_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: By definition}
exchanges: [ideal]
handoff_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
handoff_efficiency: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
uses_runtime: false
relay_latency: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
chunk_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
proxy_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
prefill_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
draft_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
rank_sync: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
schedule_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
schedule_per_sequence: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
piecewise_launch: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
eager_latent_layer: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
collective_wait: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
expert_read_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
elementwise_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
expert_row_speed: {value: 100%, status: estimated, range: [100%, 100%], source: By definition}
prompt_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
handoff_host_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
first_use_stall: {value: 0 s, status: estimated, range: [0 s, 0 s], source: By definition}
