description: A node of Frontier or LUMI - 4 MI250X, which is 8 dies in a partial xGMI mesh, with adapters on the odd dies
nodes:
  gpu:
    kind: accelerator
    model: mi250x-gcd
    count: {value: 8, status: published, source: frontier}
    lanes: {value: 112, status: published, source: cdna2, note: "8 links of 16, less the one to the host"}
    forwards: true
  host:
    kind: host
    model: epyc-frontier
    count: {value: 1, status: published, source: frontier}
links:
  host: {from: host, to: gpu, type: infinity-fabric-3}
  package:
    from: [gpu0, gpu2, gpu4, gpu6]
    to: [gpu1, gpu3, gpu5, gpu7]
    pattern: pairs
    type: xgmi-2
    per_pair: {value: 4, status: published, source: frontier}
  double:
    from: [gpu0, gpu2]
    to: [gpu6, gpu4]
    pattern: pairs
    type: xgmi-2
    per_pair: {value: 2, status: published, source: frontier}
  scale_up:
    from: [gpu0, gpu1, gpu1, gpu3, gpu4, gpu5]
    to: [gpu2, gpu3, gpu5, gpu7, gpu6, gpu7]
    pattern: pairs
    type: xgmi-2
    per_pair: {value: 1, status: published, source: frontier}
scale_out:
  link:
    value: ethernet-200g
    status: estimated
    source: "Frontier's own network has this rate but another protocol, and is a dragonfly"
  from: [gpu1, gpu3, gpu5, gpu7]
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
