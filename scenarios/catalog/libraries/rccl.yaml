description: "AMD's collective library"
launch:
  value: 8.85 us
  status: measured
  source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
  note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
peer_overhead:
  value: 84.4 ns
  status: measured
  source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
  note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
memory_passes:
  value: 0.28
  status: measured
  source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
  note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
all_to_all_ll_limit:
  value: 16 KiB
  range: [4 KiB, 64 KiB]
  status: estimated
  source: "As NCCL, from which RCCL derives"
simple:
  setup:
    value: 1.62 us
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
  step:
    value: 1.7 us
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
  network_step:
    value: 11.5 us
    range: [5 us, 20 us]
    status: estimated
    source: "As NCCL, from which RCCL derives"
  efficiency:
    value: 95.3%
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
ll:
  step:
    value: 191 ns
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
  network_step:
    value: 200 ns
    range: [100 ns, 1 us]
    status: estimated
    source: "As NCCL, from which RCCL derives"
  efficiency:
    value: 15.5%
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
tree:
  efficiency:
    value: 90%
    range: [70%, 100%]
    status: estimated
    source: "As NCCL, from which RCCL derives"
direct:
  setup:
    value: 7.25 us
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
  efficiency:
    value: 92.6%
    status: measured
    source: "RCCL on 2-8 MI355X, Ahalperin/amd-dev:results at 169577ce; RCCL on 2-8 MI300X, mk1-project/quickreduce:README.md at 910e8922"
    note: "fitted to 72 collective rows, with a median error of 9.1%, and 19.4% with each system left out"
hierarchical:
  efficiency:
    value: 90%
    range: [70%, 100%]
    status: estimated
    source: "As the tree, which also pipelines two levels"
in_switch:
  setup:
    value: 27.9 us
    range: [14 us, 56 us]
    status: estimated
    source: "As NCCL; no AMD system has a switch that reduces"
  efficiency:
    value: 86.5%
    range: [70%, 100%]
    status: estimated
    source: "As NCCL, from which RCCL derives"
