# Can one Helios rack serve 330 chats a second within the SLO?
version: 1
seed: 1

system:
  preset: helios

deployments:
  chat:
    model: llama-3.1-70b
    precision: fp8
    engine: vllm
    replicas: 36
    parallel: {tensor: 2}  # The model fits one device; a second shortens the wait for long prompts.
    batching: {policy: continuous, max_batch: 256, max_tokens: 8192}
    routing: least_loaded
    admission: {policy: queue_limit, max_queue: 64}

workloads:
  users:
    target: chat
    arrivals: {process: poisson, rate: 330/s}
    requests: 80000
    input_tokens: {dist: lognormal, median: 1000, sigma: 0.8, max: 32000}
    output_tokens: {dist: lognormal, median: 180, sigma: 0.5, max: 2000}
    slo: {ttft: {p99: 500 ms}, tpot: {p99: 30 ms}}
