# On a mesh, n ranks use only n - 1 of each device's 7 links. What does that cost at each width of
# tensor parallelism, against the same links led to a switch?
#   racksim sweep scenarios/fabric/mesh-or-switch.yaml
system: {preset: mi300x-node}

deployments:
  chat: {model: llama-3.1-70b, precision: fp8}

workloads:
  users:
    arrivals: {process: poisson, rate: 0.2/s}
    requests: 5000
    input_tokens: 4000
    output_tokens: 100

sweep:
  cases:
    mesh: {}
    switch:
      system.nodes.switch: {kind: switch, latency: 250 ns}
      system.links.scale_up: {from: gpu, to: switch, type: xgmi-3, per_pair: 7}
  deployments.chat.parallel.tensor: [2, 4, 8]
