# A candidate rack has two switches joined by a trunk, and an inference zone and a training zone that each
# span both. What do the gradients do to the chats, and does a priority class cure it?
#   racksim sweep scenarios/fabric/beside-training.yaml
system:
  nodes:
    gpu: {kind: accelerator, model: mi455x, count: 16}
    host: {kind: host, count: 4}
    switch: {kind: switch, count: 2, latency: 250 ns}
  links:
    host: {from: host, to: gpu, pattern: split, type: infinity-fabric-5}
    scale_up: {from: gpu, to: switch, pattern: split, type: ualink-200g-x4, per_pair: 8}
    trunk: {from: switch0, to: switch1, type: ualink-200g-x4, per_pair: 4}
  qos:
    inference: {priority: 1}

deployments:
  chat:
    model: llama-3.1-405b
    precision: fp8
    devices: [gpu0, gpu1, gpu8, gpu9]
    parallel: {tensor: 4}

workloads:
  users:
    arrivals: {process: poisson, rate: 2/s}
    requests: 3000
    input_tokens: {dist: uniform, min: 500, max: 4000}
    output_tokens: 100

traffic:
  job:
    training: {devices: [gpu2..7, gpu10..15], compute: 400 ms, bytes: 140 GB, overlap: 50%}

sweep:
  cases:
    no_training: {traffic.job: null}
    shared: {}
    priority: {deployments.chat.class: inference}
