description: "NCCL on the Blackwell generation, where small collectives take about 1.6 times as long as on Hopper"
base: nccl
launch:
  value: 8.87 us
  status: measured
  source: aic-nccl
  note: "fitted to 80 collective rows, with a median error of 4.3%, and 5.3% with each op left out"
ll:
  step:
    value: 392 ns
    status: measured
    source: aic-nccl
    note: "fitted to 80 collective rows, with a median error of 4.3%, and 5.3% with each op left out"
