# An image service sends 12 MB of pixels with each request. One PCIe link came up at x4, and a link between
# two accelerators has lost nine tenths of its rate. Which of the two raises the p99?
#   racksim explain scenarios/diagnosis/pcie-x4.yaml
system: {preset: mi300x-node}

deployments:
  vision:
    model: {batch_times: {1: 0.6 ms, 16: 4 ms}}
    replicas: 6
    routing: round_robin

workloads:
  users:
    arrivals: {process: poisson, rate: 4500/s}
    requests: 20000
    input_bytes: 12 MB
    output_bytes: 4 kB
    slo: {latency: {p99: 1.5 ms}}

faults:
  bad_peer_link: {kind: link_degrade, between: [gpu0, gpu1], factor: 0.1}
  narrow_link: {kind: link_degrade, between: [host0, gpu2], lanes: 4}

run: {warmup: 200 ms}
