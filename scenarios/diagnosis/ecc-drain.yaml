# What does it cost the tail when a device's corrected ECC errors get its replica drained to a spare?
# From 60 s gpu5 stalls on each error. At the hundredth its replica is drained, and the other two carry the
# whole load until the spare has started and loaded its weights.
version: 1
seed: 1

system:
  preset: helios

deployments:
  chat:
    model: llama-3.1-70b
    precision: fp8
    replicas: 3
    spares: 1
    recovery: {start_delay: 30 s}
    parallel: {tensor: 4}

workloads:
  users:
    target: chat
    arrivals: {process: poisson, rate: 36/s}
    requests: 8000
    input_tokens: {dist: lognormal, median: 1000, sigma: 0.8}
    output_tokens: 200

faults:
  failing_hbm: {kind: ecc_errors, node: gpu5, rate: 10/s, stall: 20 ms, drain_after: 100, at: 60 s}

run: {warmup: 10 s}
