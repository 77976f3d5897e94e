description: One-pass models as unfused library kernels in a replayed graph
base: ideal
calibrated_on: [h100]
fuses: false
step_overhead:
  value: 30 us
  status: measured
  source: own-h100
  note: a batch has two copies, and launching and awaiting a small one takes 15 us
memory_share: {value: 95%, status: estimated, range: [90%, 98%], source: The rest holds the runtime's context and the libraries' workspaces}
max_batch: {value: 32, status: estimated, range: [16, 64], source: A usual limit; PyTorch itself does not batch requests}
