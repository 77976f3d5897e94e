# A burst of long answers fills an LLM's KV cache. Does refusing on KV pressure spare those already running?
#   racksim sweep scenarios/admission/kv-pressure.yaml
system: {preset: h100-node}

deployments:
  chat: {model: llama-3.1-8b, kv_cache: {tokens: 131072}}

workloads:
  users:
    arrivals:
      process: schedule
      steps: [{at: 0 s, rate: 2/s}, {at: 20 s, rate: 30/s}, {at: 40 s, rate: 2/s}, {at: 120 s, rate: 0/s}]
    input_tokens: 500
    output_tokens: {dist: uniform, min: 500, max: 1500}
    slo: {ttft: {p99: 1 s}, itl: {p99: 200 ms}, max_rejected: 60%}

sweep:
  cases:
    none: {}
    kv_pressure: {deployments.chat.admission: {policy: kv_pressure, max_share: 50%}}
