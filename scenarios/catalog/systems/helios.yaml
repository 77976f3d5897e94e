description: AMD Helios - 72 MI455X in 18 trays, every pair one switch apart over 12 planes
nodes:
  gpu:
    kind: accelerator
    model: mi455x
    count: {value: 72, status: published, source: cdna5}
    lanes: {value: 72, status: published, source: cdna5}
  host:
    kind: host
    model: epyc-venice
    count: {value: 18, status: published, source: cdna5}
  switch:
    kind: switch
    power:
      value: 3500 W
      range: [1200 W, 3500 W]
      status: estimated
      source: hot-chips
      note: half of a tray at about 7 kW; the notes are unclear about what that covers
    count: {value: 12, status: published, source: cdna5}
    lanes: {value: 512, status: published, source: hot-chips, note: second-hand}
    latency:
      value: 700 ns
      range: [600 ns, 800 ns]
      status: estimated
      source: tomahawk
      note: between Tomahawk 5 and 6
links:
  host: {from: host, to: gpu, pattern: split, type: infinity-fabric-5}
  scale_up:
    from: gpu
    to: switch
    type: ualoe-200g
    per_pair: {value: 3, status: published, source: cdna5}
scale_out:
  link: ethernet-800g
  per_device: {value: 3, status: published, source: cdna5, note: the most that a tray takes}
  switch_latency: {value: 800 ns, range: [600 ns, 1 us], status: estimated, source: tomahawk, note: Tomahawk 6}
  switch_energy: {value: 18 pJ/bit, range: [9 pJ/bit, 25 pJ/bit], status: estimated, source: switch-power, note: 913 W for 51.2 Tb/s}
price_estimate:
  device: mi455x
  per_device:
    value: 3.10 USD/h
    range: [2.30 USD/h, 4.70 USD/h]
    status: estimated
    source: tco-2026
    note: >-
      derived, as the source has none for Helios. It is Vera Rubin NVL72's 3.61 USD/h times 0.86, the mean of MI300X over
      H100, MI325X over H200 and MI355X over B200; the range is from GB300 NVL72's to 30% above Vera Rubin's
