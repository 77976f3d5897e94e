# More replicas than a processor's cache holds.
system: {preset: h100-node, copies: 40}
deployments:
  chat: {model: llama-3.1-8b, replicas: 320, routing: round_robin}
workloads:
  users:
    arrivals: {process: poisson, rate: 3000/s}
    requests: 60000
    input_tokens: {dist: normal, mean: 1200, stddev: 250, min: 16}
    output_tokens: {dist: normal, mean: 180, stddev: 60, min: 8}
