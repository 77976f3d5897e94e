# An MI60 server is two rings of four, joined only by PCIe. Should a replica keep to one ring or span both?
#   racksim sweep scenarios/fabric/mi60-rings.yaml
system: {preset: mi60-node}

deployments:
  chat: {model: llama-2-13b, precision: fp16, replicas: 2, parallel: {tensor: 4}}

workloads:
  users:
    arrivals: {process: poisson, rate: 1.5/s}
    requests: 10000
    input_tokens: {dist: uniform, min: 500, max: 1500}
    output_tokens: 100

sweep:
  cases:
    one_ring_each: {}
    both_rings: {deployments.chat.replicas: 1, deployments.chat.parallel.tensor: 8}
