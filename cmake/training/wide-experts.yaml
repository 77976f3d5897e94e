# Data ranks in lockstep, with speculation.
system: {preset: gb200-nvl72}
deployments:
  chat:
    model: deepseek-r1
    speculation: {tokens: 2, acceptance: 80%}
    pools:
      prefill: {replicas: 4, parallel: {data: 8, expert: 8}}
      decode: {parallel: {data: 32, expert: 32}}
workloads:
  users:
    arrivals: {process: poisson, rate: 50/s}
    requests: 30000
    input_tokens: {dist: uniform, min: 500, max: 1500}
    output_tokens: {dist: uniform, min: 100, max: 400}
