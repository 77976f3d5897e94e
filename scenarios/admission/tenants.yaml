# A batch tenant overloads a deployment that it shares with a premium one. What protects the premium tenant?
#   racksim sweep scenarios/admission/tenants.yaml
system: {preset: h200-node}

deployments:
  chat:
    model: llama-3.1-8b
    replicas: 4
    batching: {max_batch: 32}

workloads:
  premium:
    arrivals: {process: poisson, rate: 10/s}
    input_tokens: 1000
    output_tokens: 200
    priority: 1
    weight: 3
    slo: {ttft: {p99: 2 s}, max_rejected: 1%}
  batch:
    arrivals: {process: poisson, rate: 80/s}
    input_tokens: 2000
    output_tokens: 200

run: {duration: 120 s, warmup: 10 s}

sweep:
  cases:
    unprotected: {}
    priority:
      deployments.chat.queue: priority
      deployments.chat.admission: {policy: queue_limit, max_queue: 32, workloads: [batch]}
    fair_share: {deployments.chat.admission: {policy: fair_share, max_in_flight: 120}}
    reserved: {deployments.chat.reserved: {premium: 1}}
