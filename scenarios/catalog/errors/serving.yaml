description: "The stacks that were measured, and the held-out errors behind band90"
one_pass:
  value: {latency: 1.25, latency_tail: 1.25, ttft: 1.25, ttft_tail: 1.25, tpot: 1.25, tpot_tail: 1.25, itl: 1.25, itl_tail: 1.25, throughput: 1.25}
  status: estimated
  source: "14 replayed runs on one H100 were within 11% at the median, and 37% at worst"
one_pass_extrapolated:
  value: {latency: 1.6, latency_tail: 1.6, ttft: 1.6, ttft_tail: 1.6, tpot: 1.6, tpot_tail: 1.6, itl: 1.6, itl_tail: 1.6, throughput: 1.6}
  status: estimated
  source: "Wider than that by about the error of kernels on a device that was left out"
sweep:
  value:
    latency: 1.46
    latency_tail: 1.59
    ttft: 2.18
    ttft_tail: 3.82
    tpot: 1.35
    tpot_tail: 1.51
    itl: 1.42
    itl_tail: 2.79
    throughput: 1.44
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose sweep was left out of the fit
stack:
  value:
    latency: 1.66
    latency_tail: 2.28
    ttft: 2.45
    ttft_tail: 4.85
    tpot: 1.42
    tpot_tail: 1.95
    itl: 1.52
    itl_tail: 2.8
    throughput: 1.62
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose stack was left out of the fit
layout:
  value:
    latency: 1.57
    latency_tail: 2.14
    ttft: 2.39
    ttft_tail: 4.14
    tpot: 1.38
    tpot_tail: 1.9
    itl: 1.44
    itl_tail: 2.59
    throughput: 1.52
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose layout was left out of the fit
model:
  value:
    latency: 1.61
    latency_tail: 2.24
    ttft: 2.7
    ttft_tail: 5.16
    tpot: 1.39
    tpot_tail: 1.87
    itl: 1.42
    itl_tail: 2.94
    throughput: 1.59
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose model was left out of the fit
engine:
  value:
    latency: 1.62
    latency_tail: 2.23
    ttft: 3.01
    ttft_tail: 5.64
    tpot: 1.41
    tpot_tail: 1.88
    itl: 1.47
    itl_tail: 2.99
    throughput: 1.6
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose engine was left out of the fit
device:
  value:
    latency: 1.61
    latency_tail: 2.22
    ttft: 2.49
    ttft_tail: 4.81
    tpot: 1.34
    tpot_tail: 1.84
    itl: 1.44
    itl_tail: 2.82
    throughput: 1.55
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose device was left out of the fit
runtime:
  value:
    latency: 1.81
    latency_tail: 2.28
    ttft: 2.91
    ttft_tail: 5.53
    tpot: 1.65
    tpot_tail: 2.01
    itl: 1.7
    itl_tail: 3.44
    throughput: 1.96
  status: measured
  source: "aisimulate; atom-mi455x; atom-runs; inferencex-runs"
  note: of runs whose runtime was left out of the fit
measured:
  - cuda-blackwell b200 sglang deepseek-v3 671.0 plain 43
  - cuda-blackwell b200 sglang deepseek-v3 671.0 pools 11
  - cuda-blackwell b200 sglang deepseek-v3 671.0 pools+data-parallel 5
  - cuda-blackwell b200 sglang deepseek-v3 671.0 pools+data-parallel+speculation 4
  - cuda-blackwell b200 sglang deepseek-v3 671.0 pools+speculation 7
  - cuda-blackwell b200 sglang deepseek-v3 671.0 speculation 11
  - cuda-blackwell b200 sglang deepseek-v3-nvfp4 671.0 plain 47
  - cuda-blackwell b200 sglang deepseek-v3-nvfp4 671.0 pools+data-parallel 11
  - cuda-blackwell b200 sglang deepseek-v3-nvfp4 671.0 pools+data-parallel+speculation 11
  - cuda-blackwell b200 sglang deepseek-v3-nvfp4 671.0 pools+speculation 2
  - cuda-blackwell b200 sglang deepseek-v3-nvfp4 671.0 speculation 2
  - cuda-blackwell b200 sglang qwen3.5-397b-a17b 396.3 plain 33
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 data-parallel 2
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 data-parallel+speculation 2
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 plain 35
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 pools 1
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 pools+data-parallel 10
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 pools+data-parallel+speculation 10
  - cuda-blackwell b200 trtllm deepseek-v3 671.0 speculation 25
  - cuda-blackwell b200 trtllm deepseek-v3-nvfp4 671.0 data-parallel 15
  - cuda-blackwell b200 trtllm deepseek-v3-nvfp4 671.0 data-parallel+speculation 11
  - cuda-blackwell b200 trtllm deepseek-v3-nvfp4 671.0 plain 28
  - cuda-blackwell b200 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel 13
  - cuda-blackwell b200 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel+speculation 10
  - cuda-blackwell b200 trtllm deepseek-v3-nvfp4 671.0 speculation 20
  - cuda-blackwell b200 trtllm gpt-oss-120b 116.8 data-parallel 17
  - cuda-blackwell b200 trtllm gpt-oss-120b 116.8 plain 72
  - cuda-blackwell b200 trtllm llama-3.1-70b 70.6 plain 108
  - cuda-blackwell b200 vllm gpt-oss-120b 116.8 plain 85
  - cuda-blackwell b200 vllm llama-3.1-70b 70.6 plain 105
  - cuda-blackwell b200 vllm minimax-m2 228.7 plain 88
  - cuda-blackwell b300 sglang deepseek-v3 671.0 plain 8
  - cuda-blackwell b300 sglang deepseek-v3 671.0 speculation 3
  - cuda-blackwell b300 sglang deepseek-v3-nvfp4 671.0 plain 11
  - cuda-blackwell b300 trtllm deepseek-v3 671.0 pools+data-parallel 12
  - cuda-blackwell b300 trtllm deepseek-v3 671.0 pools+data-parallel+speculation 9
  - cuda-blackwell b300 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel 14
  - cuda-blackwell b300 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel+speculation 17
  - cuda-blackwell b300 vllm kimi-k2.5 1026.4 plain 6
  - cuda-blackwell gb200 sglang deepseek-v3 671.0 pools 3
  - cuda-blackwell gb200 sglang deepseek-v3 671.0 pools+data-parallel 1
  - cuda-blackwell gb200 sglang deepseek-v3 671.0 pools+data-parallel+wide 7
  - cuda-blackwell gb200 sglang deepseek-v3-nvfp4 671.0 pools 5
  - cuda-blackwell gb200 sglang deepseek-v3-nvfp4 671.0 pools+data-parallel+wide 3
  - cuda-blackwell gb200 trtllm deepseek-v3 671.0 pools+data-parallel 1
  - cuda-blackwell gb200 trtllm deepseek-v3 671.0 pools+data-parallel+speculation 5
  - cuda-blackwell gb200 trtllm deepseek-v3 671.0 pools+data-parallel+wide 10
  - cuda-blackwell gb200 trtllm deepseek-v3 671.0 pools+data-parallel+wide+speculation 4
  - cuda-blackwell gb200 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel 14
  - cuda-blackwell gb200 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel+speculation 12
  - cuda-blackwell gb200 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel+wide 9
  - cuda-blackwell gb200 trtllm deepseek-v3-nvfp4 671.0 pools+data-parallel+wide+speculation 10
  - cuda-blackwell gb200 vllm kimi-k2.5 1026.4 pools+data-parallel 11
  - cuda-blackwell gb200 vllm kimi-k2.5 1026.4 pools+data-parallel+wide 3
  - cuda-hopper h100 sglang deepseek-v3 671.0 pools+data-parallel+wide+speculation 4
  - cuda-hopper h100 sglang deepseek-v3 671.0 pools+wide+speculation 9
  - cuda-hopper h100 vllm gpt-oss-120b 116.8 plain 88
  - cuda-hopper h200 sglang deepseek-v3 671.0 plain 23
  - cuda-hopper h200 sglang deepseek-v3 671.0 pools 5
  - cuda-hopper h200 sglang deepseek-v3 671.0 pools+data-parallel 3
  - cuda-hopper h200 sglang deepseek-v3 671.0 pools+data-parallel+speculation 2
  - cuda-hopper h200 sglang deepseek-v3 671.0 pools+speculation 5
  - cuda-hopper h200 sglang deepseek-v3 671.0 speculation 8
  - cuda-hopper h200 sglang glm-5 743.9 plain 10
  - cuda-hopper h200 trtllm deepseek-v3 671.0 data-parallel 2
  - cuda-hopper h200 trtllm deepseek-v3 671.0 data-parallel+speculation 7
  - cuda-hopper h200 trtllm deepseek-v3 671.0 plain 16
  - cuda-hopper h200 trtllm deepseek-v3 671.0 pools 3
  - cuda-hopper h200 trtllm deepseek-v3 671.0 pools+data-parallel 13
  - cuda-hopper h200 trtllm deepseek-v3 671.0 pools+data-parallel+speculation 11
  - cuda-hopper h200 trtllm deepseek-v3 671.0 speculation 11
  - cuda-hopper h200 trtllm llama-3.1-70b 70.6 plain 72
  - cuda-hopper h200 vllm gpt-oss-120b 116.8 plain 71
  - cuda-hopper h200 vllm kimi-k2.5 1026.4 plain 10
  - cuda-hopper h200 vllm llama-3.1-70b 70.6 plain 35
  - cuda-hopper h200 vllm minimax-m2 228.7 plain 54
  - cuda-hopper h200 vllm qwen3.5-397b-a17b 396.3 plain 30
  - rocm-cdna3 mi300x atom deepseek-v3 671.0 plain 1
  - rocm-cdna3 mi300x atom qwen3.5-397b-a17b 396.3 plain 1
  - rocm-cdna3 mi300x sglang deepseek-v3 671.0 plain 25
  - rocm-cdna4 mi350x atom deepseek-v4-pro 1573.0 pools 6
  - rocm-cdna4 mi350x atom deepseek-v4-pro 1573.0 pools+data-parallel 4
  - rocm-cdna4 mi350x atom kimi-k2.5 1026.4 pools 13
  - rocm-cdna4 mi350x atom minimax-m3 426.2 pools 17
  - rocm-cdna4 mi350x atom minimax-m3 426.2 pools+data-parallel 1
  - rocm-cdna4 mi355x atom deepseek-v3 671.0 plain 139
  - rocm-cdna4 mi355x atom deepseek-v3 671.0 speculation 76
  - rocm-cdna4 mi355x atom deepseek-v4-pro 1573.0 data-parallel 5
  - rocm-cdna4 mi355x atom deepseek-v4-pro 1573.0 data-parallel+speculation 4
  - rocm-cdna4 mi355x atom deepseek-v4-pro 1573.0 plain 18
  - rocm-cdna4 mi355x atom deepseek-v4-pro 1573.0 speculation 12
  - rocm-cdna4 mi355x atom glm-5 743.9 plain 40
  - rocm-cdna4 mi355x atom glm-5.2 743.4 plain 21
  - rocm-cdna4 mi355x atom glm-5.2 743.4 speculation 21
  - rocm-cdna4 mi355x atom gpt-oss-120b 116.8 plain 58
  - rocm-cdna4 mi355x atom kimi-k2.5 1026.4 plain 26
  - rocm-cdna4 mi355x atom kimi-k2.5 1026.4 pools 13
  - rocm-cdna4 mi355x atom llama-3.1-70b 70.6 plain 32
  - rocm-cdna4 mi355x atom qwen3.5-397b-a17b 396.3 plain 28
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 plain 25
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 pools 49
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 pools+data-parallel 9
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 pools+data-parallel+speculation 9
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 pools+data-parallel+wide+speculation 2
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 pools+speculation 33
  - rocm-cdna4 mi355x sglang deepseek-v3 671.0 speculation 13
  - rocm-cdna5 mi455x atom deepseek-v4-pro 1573.0 data-parallel 2
  - rocm-cdna5 mi455x atom glm-5.2 743.4 plain 6
  - rocm-cdna5 mi455x atom minimax-m3 426.2 speculation 6
