description: "The stacks that were measured, and the held-out errors behind band90"
one_pass:
  value:
    latency: 1.25
    latency_tail: 1.25
    ttft: 1.25
    ttft_tail: 1.25
    tpot: 1.25
    tpot_tail: 1.25
    itl: 1.25
    itl_tail: 1.25
    throughput: 1.25
  status: estimated
  source: "14 replayed runs on one H100 were within 11% at the median, and 37% at worst"
one_pass_extrapolated:
  value:
    latency: 1.6
    latency_tail: 1.6
    ttft: 1.6
    ttft_tail: 1.6
    tpot: 1.6
    tpot_tail: 1.6
    itl: 1.6
    itl_tail: 1.6
    throughput: 1.6
  status: estimated
  source: Wider than that by about the error of kernels on a device that was left out
sweep:
  value:
    latency: [0.818, 1.38]
    latency_tail: [0.818, 1.53]
    ttft: [0.698, 2.27]
    ttft_tail: [0.483, 2.54]
    tpot: [0.829, 1.26]
    tpot_tail: [0.829, 1.43]
    itl: [0.742, 1.26]
    itl_tail: [0.687, 3.93]
    throughput: [0.759, 1.22]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  note: of runs whose sweep was left out of the fit
stack:
  value:
    latency: [0.774, 1.47]
    latency_tail: [0.774, 1.68]
    ttft: [0.688, 2.72]
    ttft_tail: [0.505, 3.54]
    tpot: [0.78, 1.35]
    tpot_tail: [0.78, 1.64]
    itl: [0.687, 1.38]
    itl_tail: [0.675, 3.97]
    throughput: [0.718, 1.3]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  note: of runs whose stack was left out of the fit
layout:
  value:
    latency: [0.801, 1.56]
    latency_tail: [0.801, 1.71]
    ttft: [0.581, 2.32]
    ttft_tail: [0.336, 2.88]
    tpot: [0.799, 1.32]
    tpot_tail: [0.799, 1.65]
    itl: [0.752, 1.4]
    itl_tail: [0.674, 3.96]
    throughput: [0.713, 1.26]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  note: of runs whose layout was left out of the fit
model:
  value:
    latency: [0.78, 1.57]
    latency_tail: [0.78, 1.71]
    ttft: [0.7, 2.82]
    ttft_tail: [0.429, 3.6]
    tpot: [0.805, 1.42]
    tpot_tail: [0.805, 1.65]
    itl: [0.713, 1.48]
    itl_tail: [0.713, 4.24]
    throughput: [0.671, 1.29]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  note: of runs whose model was left out of the fit
engine:
  value:
    latency: [0.767, 1.59]
    latency_tail: [0.707, 1.77]
    ttft: [0.614, 2.91]
    ttft_tail: [0.359, 4.37]
    tpot: [0.775, 1.37]
    tpot_tail: [0.771, 1.67]
    itl: [0.715, 1.34]
    itl_tail: [0.686, 4.14]
    throughput: [0.666, 1.26]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  note: of runs whose engine was left out of the fit
device:
  value:
    latency: [0.699, 1.55]
    latency_tail: [0.699, 1.8]
    ttft: [0.63, 2.66]
    ttft_tail: [0.421, 3.05]
    tpot: [0.716, 1.35]
    tpot_tail: [0.703, 1.66]
    itl: [0.66, 1.42]
    itl_tail: [0.653, 3.95]
    throughput: [0.692, 1.43]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
  note: of runs whose device was left out of the fit
runtime:
  value:
    latency: [0.733, 1.67]
    latency_tail: [0.733, 1.87]
    ttft: [0.637, 2.71]
    ttft_tail: [0.398, 3.23]
    tpot: [0.745, 1.58]
    tpot_tail: [0.735, 1.79]
    itl: [0.681, 1.54]
    itl_tail: [0.654, 4.03]
    throughput: [0.563, 1.32]
  status: measured
  source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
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
  - rocm-cdna3 mi300x vllm llama-3.1-405b 405.9 plain 20
  - rocm-cdna3 mi300x vllm llama-3.1-70b 70.6 plain 20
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
  - rocm-cdna4 mi355x atom minimax-m3 426.2 plain 5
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
engines:
  atom:
    device:
      value:
        latency: [0.73, 1.47]
        latency_tail: [0.73, 1.61]
        ttft: [0.582, 2.57]
        ttft_tail: [0.45, 2.57]
        tpot: [0.708, 1.24]
        tpot_tail: [0.708, 1.62]
        itl: [0.716, 1.19]
        itl_tail: [0.555, 4.25]
        throughput: [0.792, 1.37]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose device was left out of the fit
    layout:
      value:
        latency: [0.774, 1.43]
        latency_tail: [0.774, 1.43]
        ttft: [0.65, 2.18]
        ttft_tail: [0.582, 2.18]
        tpot: [0.754, 1.25]
        tpot_tail: [0.754, 1.5]
        itl: [0.762, 1.17]
        itl_tail: [0.532, 4.46]
        throughput: [0.776, 1.28]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose layout was left out of the fit
    model:
      value:
        latency: [0.67, 1.37]
        latency_tail: [0.67, 1.37]
        ttft: [0.67, 2.15]
        ttft_tail: [0.516, 2.15]
        tpot: [0.697, 1.35]
        tpot_tail: [0.697, 1.51]
        itl: [0.67, 1.28]
        itl_tail: [0.657, 4.48]
        throughput: [0.732, 1.35]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose model was left out of the fit
    stack:
      value:
        latency: [0.683, 1.26]
        latency_tail: [0.683, 1.28]
        ttft: [0.619, 2.05]
        ttft_tail: [0.485, 2.05]
        tpot: [0.702, 1.25]
        tpot_tail: [0.702, 1.4]
        itl: [0.661, 1.16]
        itl_tail: [0.552, 4.23]
        throughput: [0.78, 1.35]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose stack was left out of the fit
    sweep:
      value:
        latency: [0.827, 1.39]
        latency_tail: [0.827, 1.41]
        ttft: [0.681, 2.15]
        ttft_tail: [0.57, 2.15]
        tpot: [0.809, 1.24]
        tpot_tail: [0.809, 1.45]
        itl: [0.867, 1.18]
        itl_tail: [0.621, 4.4]
        throughput: [0.809, 1.21]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose sweep was left out of the fit
  sglang:
    device:
      value:
        latency: [0.662, 1.81]
        latency_tail: [0.662, 2.6]
        ttft: [0.612, 8.03]
        ttft_tail: [0.357, 8.03]
        tpot: [0.658, 1.72]
        tpot_tail: [0.658, 1.95]
        itl: [0.591, 1.74]
        itl_tail: [0.591, 4.66]
        throughput: [0.585, 1.52]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose device was left out of the fit
    layout:
      value:
        latency: [0.82, 1.84]
        latency_tail: [0.82, 2.38]
        ttft: [0.641, 5.64]
        ttft_tail: [0.377, 5.64]
        tpot: [0.816, 1.7]
        tpot_tail: [0.816, 1.93]
        itl: [0.616, 1.68]
        itl_tail: [0.616, 4.36]
        throughput: [0.569, 1.21]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose layout was left out of the fit
    model:
      value:
        latency: [0.868, 1.81]
        latency_tail: [0.864, 2.43]
        ttft: [0.732, 7.51]
        ttft_tail: [0.404, 7.51]
        tpot: [0.861, 1.75]
        tpot_tail: [0.861, 1.98]
        itl: [0.704, 1.7]
        itl_tail: [0.704, 5]
        throughput: [0.564, 1.13]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose model was left out of the fit
    stack:
      value:
        latency: [0.835, 1.75]
        latency_tail: [0.828, 2.35]
        ttft: [0.598, 7.02]
        ttft_tail: [0.513, 7.02]
        tpot: [0.808, 1.71]
        tpot_tail: [0.808, 1.87]
        itl: [0.618, 1.67]
        itl_tail: [0.618, 4.74]
        throughput: [0.585, 1.2]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose stack was left out of the fit
    sweep:
      value:
        latency: [0.819, 1.6]
        latency_tail: [0.819, 2.1]
        ttft: [0.651, 5.52]
        ttft_tail: [0.354, 5.52]
        tpot: [0.811, 1.42]
        tpot_tail: [0.811, 1.64]
        itl: [0.597, 1.32]
        itl_tail: [0.597, 4.44]
        throughput: [0.643, 1.22]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose sweep was left out of the fit
  trtllm:
    device:
      value:
        latency: [0.688, 1.26]
        latency_tail: [0.688, 1.3]
        ttft: [0.661, 1.92]
        ttft_tail: [0.412, 1.92]
        tpot: [0.767, 1.24]
        tpot_tail: [0.732, 1.28]
        itl: [0.7, 1.34]
        itl_tail: [0.7, 1.57]
        throughput: [0.805, 1.4]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose device was left out of the fit
    layout:
      value:
        latency: [0.762, 1.23]
        latency_tail: [0.762, 1.29]
        ttft: [0.616, 1.8]
        ttft_tail: [0.495, 1.8]
        tpot: [0.81, 1.22]
        tpot_tail: [0.806, 1.28]
        itl: [0.79, 1.3]
        itl_tail: [0.73, 1.49]
        throughput: [0.806, 1.3]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose layout was left out of the fit
    model:
      value:
        latency: [0.719, 1.42]
        latency_tail: [0.719, 1.54]
        ttft: [0.685, 2.37]
        ttft_tail: [0.685, 2.96]
        tpot: [0.826, 1.41]
        tpot_tail: [0.764, 1.47]
        itl: [0.747, 1.54]
        itl_tail: [0.747, 1.81]
        throughput: [0.703, 1.35]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose model was left out of the fit
    stack:
      value:
        latency: [0.715, 1.29]
        latency_tail: [0.715, 1.31]
        ttft: [0.699, 2.01]
        ttft_tail: [0.46, 2.01]
        tpot: [0.761, 1.26]
        tpot_tail: [0.761, 1.3]
        itl: [0.745, 1.4]
        itl_tail: [0.745, 1.55]
        throughput: [0.77, 1.34]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose stack was left out of the fit
    sweep:
      value:
        latency: [0.764, 1.22]
        latency_tail: [0.764, 1.29]
        ttft: [0.673, 1.72]
        ttft_tail: [0.548, 1.72]
        tpot: [0.829, 1.22]
        tpot_tail: [0.799, 1.25]
        itl: [0.785, 1.31]
        itl_tail: [0.78, 1.47]
        throughput: [0.81, 1.28]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose sweep was left out of the fit
  vllm:
    device:
      value:
        latency: [0.837, 1.1]
        latency_tail: [0.837, 1.12]
        ttft: [0.847, 1.55]
        ttft_tail: [0.679, 1.55]
        tpot: [0.841, 1.19]
        tpot_tail: [0.841, 1.19]
        itl: [0.821, 1.14]
        itl_tail: [0.821, 1.41]
        throughput: [0.896, 1.18]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose device was left out of the fit
    layout:
      value:
        latency: [0.845, 1.08]
        latency_tail: [0.819, 1.3]
        ttft: [0.515, 1.41]
        ttft_tail: [0.184, 1.41]
        tpot: [0.854, 1.2]
        tpot_tail: [0.85, 1.2]
        itl: [0.85, 1.02]
        itl_tail: [0.693, 1.44]
        throughput: [0.842, 1.16]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose layout was left out of the fit
    model:
      value:
        latency: [0.827, 1.06]
        latency_tail: [0.794, 1.06]
        ttft: [0.72, 1.61]
        ttft_tail: [0.295, 1.61]
        tpot: [0.84, 1.26]
        tpot_tail: [0.835, 1.26]
        itl: [0.832, 1.01]
        itl_tail: [0.75, 1.37]
        throughput: [0.934, 1.19]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose model was left out of the fit
    stack:
      value:
        latency: [0.83, 1.11]
        latency_tail: [0.766, 1.11]
        ttft: [0.787, 1.63]
        ttft_tail: [0.573, 1.63]
        tpot: [0.843, 1.29]
        tpot_tail: [0.843, 1.29]
        itl: [0.83, 1.14]
        itl_tail: [0.711, 1.38]
        throughput: [0.895, 1.19]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose stack was left out of the fit
    sweep:
      value:
        latency: [0.913, 1.06]
        latency_tail: [0.83, 1.08]
        ttft: [0.864, 1.44]
        ttft_tail: [0.751, 1.44]
        tpot: [0.899, 1.19]
        tpot_tail: [0.899, 1.19]
        itl: [0.918, 1.09]
        itl_tail: [0.871, 1.52]
        throughput: [0.935, 1.08]
      status: measured
      source: "aisimulate; atom-mi455x; atom-recipes; atom-runs; inferencex-runs; rocm-vllm"
      note: of runs whose sweep was left out of the fit
