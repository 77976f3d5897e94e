description: NVIDIA HGX H100 - 8 H100 on 4 NVSwitch chips, on PCIe 5
nodes:
  gpu:
    kind: accelerator
    model: h100
    count: {value: 8, status: published, source: ml-engineering}
    lanes: {value: 36, status: published, source: ml-engineering, note: 18 links of 2; second-hand}
  host:
    kind: host
    model: dual-socket
    count: {value: 1, range: [1, 1], status: estimated, source: Both sockets are taken as one host}
  switch:
    kind: switch
    power:
      value: 100 W
      range: [50 W, 200 W]
      status: estimated
      source: A round figure for a switch chip; not measured
    count: {value: 4, status: published, source: hgx, note: a press figure}
    reduces: true
links:
  host: {from: host, to: gpu, type: pcie-5}
  scale_up:
    from: gpu
    to: switch
    type: nvlink-4
    per_pair: {value: [4, 5, 5, 4], status: estimated, source: The most even split of the published 18 links}
scale_out:
  link: ethernet-400g
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
price_estimate:
  device: h100
  per_device:
    value: 1.17 USD/h
    range: [0.99 USD/h, 1.69 USD/h]
    status: estimated
    source: tco-2026; tco-2025
    note: from a reasoned 15% less, to a smaller cloud's cost in 2025
