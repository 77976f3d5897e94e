description: A candidate, not a product - UALink's packets on a 4 Tb/s optical chiplet in the accelerator's package
base: ualink-200g
lanes:
  value: 20
  range: [10, 36]
  status: estimated
  source: teraphy
  note: "a press figure of 4 Tb/s for one chiplet, as lanes of 200 Gb/s"
latency:
  value: 295 ns
  range: [200 ns, 450 ns]
  status: estimated
  source: "As ualink-200g, and 10 ns for each of two conversions"
propagation: {value: 4.96 ns, status: published, source: scale-up-ethernet, note: fibre; second-hand}
reach: {value: 500 m, range: [100 m, 2 km], status: estimated, source: As parallel single-mode modules}
buffer:
  value: 2 MiB
  range: [1 MiB, 8 MiB]
  status: estimated
  source: "At least two bandwidth-delay products over 100 m, so that a lone flow fills the link"
energy:
  value: 5 pJ/bit
  range: [3 pJ/bit, 10 pJ/bit]
  status: estimated
  source: Makers of in-package optics claim a few pJ/bit
tier: scale_out
