# One MI300X serves BERT-large on texts of mixed lengths. What do fused kernels and FP8 do for the p99?
#   racksim sweep scenarios/one-pass/encoder.yaml
system: {preset: mi300x-node}

deployments:
  encoder:
    model: bert-large
    batching: {policy: window, max_batch: 16, window: 1 ms}

workloads:
  users:
    arrivals: {process: poisson, rate: 1000/s}
    requests: 50000
    input_tokens: {dist: lognormal, median: 150, sigma: 0.6, max: 512}

sweep:
  cases:
    unfused: {}
    fused:
      deployments.encoder.engine: {base: pytorch, fuses: true}
    fused_fp8:
      deployments.encoder.engine: {base: pytorch, fuses: true}
      deployments.encoder.precision: fp8
