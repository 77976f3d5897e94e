# A server at 80% load stalls for ten seconds, and its clients retry. Does it ever recover, and what cures it?
#   racksim sweep scenarios/admission/retry-storm.yaml
system: {preset: h100-node}

deployments:
  server:
    model: {service_time: {dist: exponential, mean: 10 ms}}

workloads:
  users:
    arrivals: {process: poisson, rate: 80/s}
    requests: 30000
    timeout: 600 ms
    retry: {attempts: 4, backoff: 10 ms}

faults:
  stall: {kind: straggler, node: gpu0, factor: 0.1, at: 20 s, for: 10 s}

sweep:
  cases:
    storm: {}
    queue_limit: {deployments.server.admission: {policy: queue_limit, max_queue: 16}}
    retry_budget: {workloads.users.retry.budget: 10%}
    adaptive_lifo: {deployments.server.queue: adaptive_lifo}
