description: "The stacks that were measured, and the held-out errors behind band90"
one_pass: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
one_pass_extrapolated: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
sweep: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
stack: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
layout: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
model: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
engine: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
device: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
runtime: {latency: 1.3, latency_tail: 1.3, ttft: 2, ttft_tail: 2, tpot: 1.3, tpot_tail: 1.3, itl: 1.3, itl_tail: 2, throughput: 1.3}
measured: [cuda-hopper h100 vllm gpt-oss-120b 116.8 plain 88]
