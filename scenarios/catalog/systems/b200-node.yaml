description: NVIDIA HGX B200 - 8 B200 on 2 NVSwitch chips, on PCIe 5
nodes:
  gpu:
    kind: accelerator
    model: b200
    count: {value: 8, status: published, source: aiconfigurator}
    lanes: {value: 36, status: published, source: ml-engineering, note: 18 links of 2; second-hand}
  host:
    kind: host
    model: dual-socket
    count: {value: 1, range: [1, 1], status: estimated, source: Both sockets are taken as one host}
  switch:
    kind: switch
    power:
      value: 250 W
      range: [100 W, 500 W]
      status: estimated
      source: A round figure for a switch chip; not measured
    count: {value: 2, status: published, source: hgx, note: a press figure}
    lanes: {value: 144, range: [144, 144], status: estimated, source: The 72 links of 2 lanes that each chip carries}
    reduces: true
links:
  host: {from: host, to: gpu, type: pcie-5}
  scale_up:
    from: gpu
    to: switch
    type: nvlink-5
    per_pair: {value: 9, range: [9, 9], status: estimated, source: The even split of the published 18 links}
scale_out:
  link: ethernet-800g
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
price_estimate:
  device: b200
  per_device:
    value: 1.73 USD/h
    range: [1.47 USD/h, 2.34 USD/h]
    status: estimated
    source: tco-2026; tco-2025
    note: from a reasoned 15% less, to a smaller cloud's cost in 2025
