description: llama.cpp and its like - few slots, no CUDA graphs, and weights unpacked inside each kernel
request_overhead: {value: 1 ms, status: estimated, range: [0.3 ms, 5 ms], source: A server in C++}
step_overhead: {value: 1 ms, status: estimated, range: [0.3 ms, 3 ms], source: Building the graph and sampling on the host for each token}
sequence_overhead: {value: 300 us, status: estimated, range: [50 us, 1 ms], source: Sampling each sequence on the host}
launch_overhead: {value: 8 us, status: estimated, range: [3 us, 20 us], source: "Plain launches of 3-5 us, and about two for each kernel of a fusing engine"}
eager_launch: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Every step already pays launch_overhead}
gemm_speed: {value: 50%, status: estimated, range: [20%, 80%], source: Block-quantised weights are unpacked by the vector units that also multiply them}
prompt_attention_speed: {value: 50%, status: estimated, range: [20%, 90%], source: Portable kernels against a vendor library}
decode_attention_speed: {value: 50%, status: estimated, range: [20%, 90%], source: Portable kernels against a vendor library}
collective_overhead: {value: 50 us, status: estimated, range: [20 us, 200 us], source: Copies between cards are issued and awaited by the host}
memory_share: {value: 95%, status: estimated, range: [90%, 99%], source: The rest holds the runtime's context}
runtime_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: Within what memory_share leaves}
collective_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: It has no collective library}
graph_memory: {value: 0 B, status: estimated, range: [0 B, 0 B], source: Within what memory_share leaves}
max_batch: {value: 4, status: estimated, range: [1, 8], source: The slots of llama.cpp's server, note: its default varies with release}
max_tokens: {value: 512, status: published, source: llama.cpp's default ubatch size}
uses_runtime: false
relay_latency: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
chunk_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
prefill_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
schedule_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
schedule_per_sequence: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
eager_latent_layer: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
collective_wait: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
prompt_overhead: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Within its other overheads}
first_use_stall: {value: 0 s, status: estimated, range: [0 s, 0 s], source: Its kernels are compiled ahead of time}
