description: "NVIDIA's collective library"
launch:
  value: 4.98 us
  status: measured
  source: aic-nccl
  note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
peer_overhead:
  value: 135 ns
  status: measured
  source: aic-nccl
  note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
memory_passes:
  value: 2.01
  status: measured
  source: aic-nccl
  note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
all_to_all_ll_limit: {value: 16 KiB, status: published, source: The default of NCCL_P2P_LL_THRESHOLD}
simple:
  setup:
    value: 20.3 us
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  step:
    value: 5.68 us
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  network_step:
    value: 11.5 us
    range: [5 us, 20 us]
    status: estimated
    source: "NCCL's cost model, NVIDIA/nccl:src/graph/tuning.cc"
    note: its 14 us less 2.5 us for the route
  efficiency:
    value: 100%
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
ll128:
  setup:
    value: 11.9 us
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  step:
    value: 118 ns
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  network_step:
    value: 1.5 us
    range: [0.75 us, 3 us]
    status: estimated
    source: "NCCL's cost model, NVIDIA/nccl:src/graph/tuning.cc"
    note: its 4 us less 2.5 us for the route
  efficiency:
    value: 93.7%
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
ll:
  step:
    value: 26.6 ns
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  network_step:
    value: 200 ns
    range: [100 ns, 1 us]
    status: estimated
    source: "NCCL's cost model, NVIDIA/nccl:src/graph/tuning.cc"
    note: its 2.7 us less 2.5 us for the route
  efficiency:
    value: 35.9%
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
tree:
  efficiency:
    value: 90%
    range: [70%, 100%]
    status: estimated
    source: "NCCL's cost model, NVIDIA/nccl:src/graph/tuning.cc"
    note: the factor that it plans with
direct:
  enabled: false
  setup:
    value: 1.14 us
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  efficiency:
    value: 92.4%
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
hierarchical: {enabled: false}
in_switch:
  setup:
    value: 32.7 us
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
  efficiency:
    value: 89.2%
    status: measured
    source: aic-nccl
    note: "fitted to 236 collective rows, with a median error of 5.6%, and 6.4% with each op left out"
