# How long does an incast take in a pod of our own design, and which link limits it?
system:
  nodes:
    gpu: {kind: accelerator, model: mi455x, count: 8}
    switch: {kind: switch, count: 2, latency: 250 ns}
  links:
    scale_up: {from: gpu, to: switch, bandwidth: 100 GB/s, per_pair: 4, latency: 100 ns}

traffic:
  gather: {from: gpu1..7, to: gpu0, bytes: 8 GB}
