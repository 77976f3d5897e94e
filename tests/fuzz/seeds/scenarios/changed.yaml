# --set seed=3
# --set deployments.d.routing.policy=random
# --set deployments.d.model={base: qwen3-32b, layers: 2}
# --set workloads.w.arrivals.steps.1.rate=5/s
# --set workloads.v=null
# --set system.nodes.gpu.model=mi325x
system: mi300x-node
deployments:
  d: {model: llama-3.1-8b, routing: round_robin}
workloads:
  w: &chat
    arrivals:
      process: schedule
      steps:
        - {at: 0 s, rate: 1/s}
        - {at: "1 s", rate: '2/s'}
    requests: 10
    input_tokens: 100
    output_tokens: 10
  v: *chat
  u: {<<: *chat, requests: 5}
