# Long conversations fall out of HBM between turns. Does keeping their KV cache in the CXL pool shorten TTFT?
#   racksim sweep scenarios/serving/kv-offload.yaml
system: {preset: helios-cxl}

deployments:
  chat:
    model: llama-3.1-70b
    precision: fp8
    replicas: 8
    routing: prefix_affinity

workloads:
  users:
    arrivals: {process: poisson, rate: 3/s}
    conversation: {turns: 6, gap: {dist: uniform, min: 300 s, max: 600 s}}
    input_tokens: {dist: uniform, min: 2000, max: 6000}
    output_tokens: 200

run: {duration: 3600 s, warmup: 2400 s}

sweep:
  cases:
    hbm_only: {}
    cxl_pool: {deployments.chat.kv_cache.offload: {to: pool, capacity: 30 TB}}
