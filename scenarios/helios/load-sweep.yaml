# At what load does the rack stop meeting its SLO, and does a longer queue help?
#   racksim sweep scenarios/helios/load-sweep.yaml
extends: chat.yaml

workloads:
  users: {requests: 50000}

sweep:
  workloads.users.arrivals.rate: [400/s, 800/s, 1200/s, 1600/s]
  deployments.chat.admission.max_queue: [16, 256]
