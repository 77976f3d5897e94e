# DLRM's tables take 105 GB in FP32. What does it cost to keep them in the host or the CXL pool, not in HBM?
#   racksim sweep scenarios/one-pass/recommender.yaml
system: {preset: helios-cxl}

deployments:
  ranker:
    model: dlrm-v2
    precision: fp32
    batching: {policy: window, max_batch: 1024, window: 500 us}

workloads:
  users:
    arrivals: {process: poisson, rate: 500000/s}
    requests: 100000

sweep:
  cases:
    hbm: {}
    host:
      deployments.ranker.memory.embeddings: {tier: host}
    pool:
      deployments.ranker.memory.embeddings: {tier: pool}
    pool_with_hot_set:
      deployments.ranker.memory.embeddings: {tier: pool, hot_size: 10 GB, hot_hits: 90%}
