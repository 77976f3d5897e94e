description: 8 MI60 in two xGMI rings of 4, joined only by PCIe 4
nodes:
  gpu:
    kind: accelerator
    model: mi60
    count: {value: 8, status: published, source: rccl-models}
    lanes: {value: 32, status: published, source: mi60, note: 2 links of 16; a press figure}
    forwards: true
  host:
    kind: host
    model: dual-socket
    count: {value: 1, range: [1, 1], status: estimated, source: Both sockets are taken as one host}
links:
  host: {from: host, to: gpu, type: pcie-4}
  scale_up:
    from:
      value: [gpu0, gpu1, gpu3, gpu2, gpu4, gpu5, gpu7, gpu6]
      status: published
      source: rccl-models
      note: "each ring runs 0, 1, 3, 2"
    to: [gpu1, gpu3, gpu2, gpu0, gpu5, gpu7, gpu6, gpu4]
    pattern: pairs
    type: xgmi-1
scale_out:
  link: {value: ethernet-200g, status: estimated, source: One adapter on the host; such servers vary}
  from: host
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
