# The site caps a Helios rack at 100 kW for half a minute. What does that do to the p99?
#   racksim explain scenarios/diagnosis/power-cap.yaml
version: 1
seed: 1

system:
  preset: helios
  power_budget: 245 kW

deployments:
  chat:
    model: llama-3.1-70b
    precision: fp8
    replicas: 18
    parallel: {tensor: 4}

workloads:
  users:
    target: chat
    arrivals: {process: poisson, rate: 200/s}
    requests: 16000
    input_tokens: {dist: uniform, min: 500, max: 1500}
    output_tokens: {dist: uniform, min: 100, max: 300}

faults:
  site_limit: {kind: power_cap, rack_power: 100 kW, at: 30 s, for: 30 s}

run: {warmup: 10 s}
