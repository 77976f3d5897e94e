description: AMD's collective library
launch:
  value: 12.8 us
  status: measured
  source: &times >-
    RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922, and on 2-8 MI355X,
    Ahalperin/amd-dev:results at 169577ce
  note: &fit fitted with the library's other constants to 72 times
peer_overhead: {value: 350 ns, status: measured, source: *times, note: *fit}
memory_passes: {value: 0.582, status: measured, source: *times, note: *fit}
all_to_all_ll_limit: {value: 16 KiB, range: [4 KiB, 64 KiB], status: estimated, source: &nccl "As NCCL, from which RCCL derives"}
simple:
  setup: {value: 20 us, range: [10 us, 40 us], status: estimated, source: *nccl, note: the measurements do not determine it}
  step: {value: 1.7 us, status: measured, source: *times, note: *fit}
  network_step: {value: 11.5 us, range: [5 us, 20 us], status: estimated, source: *nccl}
  efficiency: {value: 91.1%, status: measured, source: *times, note: *fit}
ll:
  step: {value: 216 ns, status: measured, source: *times, note: *fit}
  network_step: {value: 200 ns, range: [100 ns, 1 us], status: estimated, source: *nccl}
  efficiency: {value: 47%, status: measured, source: *times, note: *fit}
tree:
  efficiency: {value: 90%, range: [70%, 100%], status: estimated, source: *nccl}
direct:
  setup: {value: 1.23 us, status: measured, source: *times, note: *fit}
  efficiency: {value: 100%, status: measured, source: *times, note: *fit}
hierarchical:
  efficiency: {value: 90%, range: [70%, 100%], status: estimated, source: "As the tree, which also pipelines two levels"}
in_switch:
  setup: {value: 27.9 us, range: [14 us, 56 us], status: estimated, source: "As NCCL; no AMD system has a switch that reduces"}
  efficiency: {value: 86.5%, range: [70%, 100%], status: estimated, source: *nccl}
