# Many transfers at once, held back now by their senders and now by their receivers.
system: {preset: helios}
traffic:
  exchange:
    training: {devices: gpu0..23, compute: 1 ms, collective: all_to_all, bytes: 1 GB, skew: 1.5}
  gather: {from: gpu1..47, to: gpu0, bytes: {dist: exponential, mean: 8 MB}, every: {dist: exponential, mean: 1 ms}}
  scatter: {from: gpu1, to: gpu2..47, bytes: {dist: exponential, mean: 20 MB}, every: {dist: exponential, mean: 1 ms}}
  shift: {from: gpu0..22, to: gpu1..23, bytes: {dist: exponential, mean: 100 MB}, every: {dist: exponential, mean: 0.3 ms}}
run: {duration: 50 ms}
