# DeepSeek-V3 on Helios: one replica with its experts across all 72 accelerators, or nine of eight each?
#   racksim sweep scenarios/serving/deepseek-wide.yaml
system: {preset: helios}

deployments:
  chat:
    model: deepseek-v3
    precision: fp8
    engine: atom
    parallel: {data: 72, expert: 72, redundant_experts: 32, expert_skew: 1.2}
    batching: {max_tokens: 1024}

workloads:
  users:
    arrivals: {process: poisson, rate: 200/s}
    requests: 20000
    input_tokens: {dist: uniform, min: 200, max: 800}
    output_tokens: 1000

sweep:
  cases:
    wide: {}
    narrow:
      deployments.chat.replicas: 9
      deployments.chat.parallel: {data: 8, expert: 8, expert_skew: 1.2}
