# At what load does the rack stop meeting its SLO, and does a longer queue help?
#   racksim sweep scenarios/helios/load-sweep.yaml
extends: chat.yaml

workloads:
  users: {requests: 25000}

sweep:
  workloads.users.arrivals.rate: [150/s, 330/s, 500/s, 900/s]
  deployments.chat.admission.max_queue: [16, 256]
