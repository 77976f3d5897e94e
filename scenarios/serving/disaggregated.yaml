# With long prompts on Helios, do separate prefill and decode pools smooth the stream of tokens?
#   racksim sweep scenarios/serving/disaggregated.yaml
system: {preset: helios}

deployments:
  chat:
    model: llama-3.1-70b
    precision: fp8
    replicas: 36
    parallel: {tensor: 2}

workloads:
  users:
    arrivals: {process: poisson, rate: 100/s}
    requests: 15000
    input_tokens: {dist: uniform, min: 2000, max: 8000}
    output_tokens: 300
    slo: {ttft: {p99: 1 s}, itl: {p99: 25 ms}}

sweep:
  cases:
    together: {}
    disaggregated:
      deployments.chat.pools: {prefill: {replicas: 28}, decode: {replicas: 8}}
