description: No software cost at all, to see what the hardware alone allows
request_overhead: 0 s
token_overhead: 0 s
step_overhead: 0 s
sequence_overhead: 0 s
launch_overhead: 0 s
eager_launch: 0 s
gemm_speed: 100%
expert_speed: 100%
prompt_attention_speed: 100%
decode_attention_speed: 100%
collective_overhead: 0 s
collective_efficiency: 100%
