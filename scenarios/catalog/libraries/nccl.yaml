description: NVIDIA's collective library
launch:
  value: 4.92 us
  status: measured
  source: aiconfigurator
  note: &fit fitted with the library's other constants to 316 times on 2-8 H100 and 4 GB200
peer_overhead: {value: 150 ns, status: measured, source: aiconfigurator, note: *fit}
memory_passes: {value: 1.91, status: measured, source: aiconfigurator, note: *fit}
all_to_all_ll_limit: {value: 16 KiB, status: published, source: The default of NCCL_P2P_LL_THRESHOLD}
simple:
  setup: {value: 22.5 us, status: measured, source: aiconfigurator, note: *fit}
  step: {value: 5.61 us, status: measured, source: aiconfigurator, note: *fit}
  network_step:
    value: 11.5 us
    range: [5 us, 20 us]
    status: estimated
    source: &tuning "NCCL's cost model, NVIDIA/nccl:src/graph/tuning.cc"
    note: its 14 us less 2.5 us for the route
  efficiency: {value: 100%, status: measured, source: aiconfigurator, note: *fit}
ll128:
  setup: {value: 12.8 us, status: measured, source: aiconfigurator, note: *fit}
  step: {value: 291 ns, status: measured, source: aiconfigurator, note: *fit}
  network_step: {value: 1.5 us, range: [0.75 us, 3 us], status: estimated, source: *tuning, note: its 4 us less 2.5 us for the route}
  efficiency: {value: 92.1%, status: measured, source: aiconfigurator, note: *fit}
ll:
  step: {value: 47.2 ns, status: measured, source: aiconfigurator, note: *fit}
  network_step: {value: 200 ns, range: [100 ns, 1 us], status: estimated, source: *tuning, note: its 2.7 us less 2.5 us for the route}
  efficiency: {value: 36%, status: measured, source: aiconfigurator, note: *fit}
tree:
  efficiency: {value: 90%, range: [70%, 100%], status: estimated, source: *tuning, note: the factor that it plans with}
direct:
  enabled: false
  setup: {value: 1.02 us, status: measured, source: aiconfigurator, note: *fit}
  efficiency: {value: 85.4%, status: measured, source: aiconfigurator, note: *fit}
hierarchical:
  enabled: false
in_switch:
  setup: {value: 27.9 us, status: measured, source: aiconfigurator, note: *fit}
  efficiency: {value: 86.5%, status: measured, source: aiconfigurator, note: *fit}
