# How long should a batching server wait for a fuller batch?
#   racksim sweep scenarios/queueing/batching-server.yaml
system: {preset: h100-node}

deployments:
  encoder:
    # BERT-large on 384 tokens, as timed on one H100.
    model:
      batch_times: {1: 1.41 ms, 2: 1.62 ms, 4: 2.44 ms, 8: 4.40 ms, 16: 8.35 ms}
    batching: {policy: window, max_batch: 16, window: 2 ms}

workloads:
  queries:
    arrivals: {process: poisson, rate: 800/s}
    requests: 100000

sweep:
  deployments.encoder.batching.window: [0 ms, 2 ms, 5 ms]
