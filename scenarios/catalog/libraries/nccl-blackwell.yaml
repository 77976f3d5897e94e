description: NCCL on the Blackwell generation, where small collectives take about 1.6 times as long as on Hopper
base: nccl
launch: {value: 8.9 us, status: measured, source: aiconfigurator, note: &fit fitted to 80 times on 4 GB200}
ll:
  step: {value: 379 ns, status: measured, source: aiconfigurator, note: *fit}
