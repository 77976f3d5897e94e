description: 8 MI300X in a full xGMI mesh, on PCIe 5
nodes:
  gpu:
    kind: accelerator
    model: mi300x
    count: {value: 8, status: published, source: cdna3}
    lanes: {value: 112, status: published, source: cdna3, note: 7 links of 16}
  host:
    kind: host
    model: dual-socket
    count: {value: 1, range: [1, 1], status: estimated, source: Both sockets are taken as one host}
links:
  host: {from: host, to: gpu, type: pcie-5}
  scale_up: {from: gpu, pattern: mesh, type: xgmi-3}
scale_out:
  link: ethernet-400g
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
price_estimate:
  device: mi300x
  per_device:
    value: 0.95 USD/h
    range: [0.81 USD/h, 1.40 USD/h]
    status: estimated
    source: tco-2026; tco-2025
    note: from a reasoned 15% less, to a smaller cloud's cost in 2025
