# Four Helios racks train one mixture of experts, exchanging tokens among all 288 accelerators. Is a step
# quicker over Ethernet or over optics, and what does oversubscribing the spines cost?
#   racksim sweep scenarios/fabric/four-racks.yaml
system: {preset: helios, copies: 4}

traffic:
  job:
    training: {devices: gpu, compute: 200 ms, collective: all_to_all, bytes: 40 GB, steps: 1}

sweep:
  system.scale_out.link: [ethernet-800g, photonic]
  system.scale_out.oversubscription: [1, 4]
