# At what load does the rack stop meeting its SLO, and does a longer queue help?
#   racksim sweep scenarios/helios/load-sweep.yaml
extends: chat.yaml

workloads:
  users: {requests: 25000}

sweep:
  workloads.users.arrivals.rate: [200/s, 400/s, 600/s, 1000/s]
  deployments.chat.admission.max_queue: [16, 256]
