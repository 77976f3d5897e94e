# Which 72 accelerators give the best tail for one chat workload?
#   racksim sweep scenarios/fabric/racks.yaml
system: {preset: helios}

deployments:
  chat:
    model: llama-3.1-70b
    precision: fp8
    replicas: 18
    parallel: {tensor: 4}

workloads:
  users:
    arrivals: {process: poisson, rate: 200/s}
    requests: 40000
    input_tokens: {dist: lognormal, median: 1000, sigma: 0.8, max: 32000}
    output_tokens: {dist: lognormal, median: 180, sigma: 0.5, max: 2000}
    slo: {ttft: {p99: 500 ms}, tpot: {p99: 30 ms}}

sweep:
  cases:
    helios: {}
    helios-cxl: {system.preset: helios-cxl}
    mi355x-nodes: {system.preset: mi355x-node, system.copies: 9}
    nvl72: {system.preset: gb200-nvl72}
