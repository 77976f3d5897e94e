# KV caches that cross the scale-out network.
system: {preset: h200-node, copies: 6}
deployments:
  chat:
    model: llama-3.1-70b
    parallel: {tensor: 8}
    pools: {prefill: {replicas: 3}, decode: {replicas: 3}}
workloads:
  users:
    arrivals: {process: poisson, rate: 30/s}
    requests: 120000
    input_tokens: {dist: lognormal, median: 900, sigma: 0.4}
    output_tokens: {dist: uniform, min: 100, max: 300}
