# Prefill and decode on the same replicas, the commonest run.
system: {preset: h100-node, copies: 6}
deployments:
  chat: {model: llama-3.1-70b, precision: fp8, replicas: 12, parallel: {tensor: 4}, routing: round_robin}
workloads:
  users:
    arrivals: {process: poisson, rate: 80/s}
    requests: 600000
    input_tokens: {dist: normal, mean: 1200, stddev: 250, min: 16}
    output_tokens: {dist: normal, mean: 180, stddev: 60, min: 8}
