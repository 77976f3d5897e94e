# What Poisson rate of Llama 2 70B can eight MI300X take, with p99 TTFT within 2 s and p99 TPOT within 200 ms?
# This is in the style of MLPerf's Server scenario, but its lengths are made up, so it is not an MLPerf result.
#   racksim sweep scenarios/serving/mlperf-server.yaml
system: {preset: mi300x-node}

deployments:
  llama:
    model: llama-2-70b
    precision: fp8
    replicas: 8
    batching: {max_batch: 640}

workloads:
  users:
    arrivals: {process: poisson, rate: 40/s}
    input_tokens: {dist: lognormal, median: 180, sigma: 0.7, max: 1024}
    output_tokens: {dist: lognormal, median: 260, sigma: 0.55, max: 1024}
    slo: {ttft: {p99: 2 s}, tpot: {p99: 200 ms}}

run: {duration: 600 s}

sweep:
  workloads.users.arrivals.rate: [40/s, 80/s, 120/s, 160/s]
