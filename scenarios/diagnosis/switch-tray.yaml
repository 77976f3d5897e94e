# A Helios rack summarises long documents, close to its capacity, and loses a switch tray for 90 s. That is two of
# twelve planes, a sixth of the bandwidth for its large all-reduces. What does it do to the p99?
#   racksim explain scenarios/diagnosis/switch-tray.yaml
system: {preset: helios}

deployments:
  summaries:
    model: llama-3.1-70b
    precision: fp8
    replicas: 9
    parallel: {tensor: 8}

workloads:
  users:
    arrivals: {process: poisson, rate: 91/s}
    requests: 12000
    input_tokens: {dist: uniform, min: 4000, max: 12000}
    output_tokens: 20
    slo: {ttft: {p99: 2 s}}

faults:
  tray: {kind: node_down, node: switch0..1, at: 30 s, for: 90 s}

run: {warmup: 5 s}
