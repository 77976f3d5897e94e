description: AMD's reference node of 4 MI250, which is 8 dies in a partial xGMI mesh, on PCIe 4
nodes:
  gpu:
    kind: accelerator
    model: mi250-gcd
    count: {value: 8, status: published, source: rocm}
    lanes:
      value: 112
      status: published
      source: cdna2
      note: "4 links of 16 in the package, and half of the 6 outside it"
    forwards: true
  host:
    kind: host
    model: dual-socket
    count: {value: 1, range: [1, 1], status: estimated, source: Both sockets are taken as one host}
links:
  host: {from: host, to: gpu, type: pcie-4}
  package:
    from: [gpu0, gpu2, gpu4, gpu6]
    to: [gpu1, gpu3, gpu5, gpu7]
    pattern: pairs
    type: xgmi-2
    per_pair: {value: 4, status: published, source: rocm}
  double:
    from: [gpu0, gpu2]
    to: [gpu4, gpu6]
    pattern: pairs
    type: xgmi-2
    per_pair: {value: 2, status: published, source: rocm}
  scale_up:
    from: [gpu0, gpu1, gpu1, gpu2, gpu3, gpu5]
    to: [gpu6, gpu3, gpu7, gpu4, gpu5, gpu7]
    pattern: pairs
    type: xgmi-2
    per_pair: {value: 1, status: published, source: rocm}
scale_out:
  link: ethernet-200g
  from: host
  per_device: {value: 2, range: [1, 4], status: estimated, source: One adapter for each socket; such servers vary}
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
