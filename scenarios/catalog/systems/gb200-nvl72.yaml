description: NVIDIA GB200 NVL72 - 72 GPUs and 36 Grace, with one link from each GPU to each of 18 NVSwitch chips
nodes:
  gpu:
    kind: accelerator
    model: gb200
    count: {value: 72, status: published, source: aiconfigurator}
    lanes: {value: 36, status: published, source: ml-engineering, note: 18 links of 2; second-hand}
  host:
    kind: host
    model: grace
    count: {value: 36, status: published, source: aiconfigurator}
  switch:
    kind: switch
    power:
      value: 500 W
      range: [250 W, 900 W]
      status: estimated
      source: A round figure for a switch chip with its share of a tray; not measured
    count: {value: 18, status: published, source: nvl72, note: 9 trays of 2; second-hand}
    lanes: {value: 144, range: [144, 144], status: estimated, source: The 72 links of 2 lanes that each chip carries}
    reduces: true
links:
  host: {from: host, to: gpu, pattern: split, type: nvlink-c2c-x1}
  scale_up: {from: gpu, to: switch, type: nvlink-5}
scale_out:
  link: ethernet-400g
  switch_latency: {value: 600 ns, range: [250 ns, 800 ns], status: estimated, source: tomahawk, note: Tomahawk 5}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
price_estimate:
  device: gb200
  per_device:
    value: 1.86 USD/h
    range: [1.58 USD/h, 2.75 USD/h]
    status: estimated
    source: tco-2026; tco-2025
    note: from a reasoned 15% less, to a smaller cloud's cost in 2025
