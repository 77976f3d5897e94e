description: 400 Gb/s Ethernet carrying the Ultra Ethernet transport, without pauses
base: ethernet-400g
header:
  value: 110 B
  range: [100 B, 120 B]
  status: estimated
  source: ultra-ethernet
  note: the size was not found; the middle of 100-120 B
flow_control: drop
