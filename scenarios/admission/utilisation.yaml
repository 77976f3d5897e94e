# The usual advice is to run at 40-80% utilisation. How does the p99 grow from 40% to 95%?
#   racksim sweep scenarios/admission/utilisation.yaml
system: {preset: h100-node}

deployments:
  server:
    model: {service_time: {dist: exponential, mean: 10 ms}}

workloads:
  users:
    arrivals: {process: poisson, rate: 40/s}
    requests: 1000000

sweep:
  workloads.users.arrivals.rate: [40/s, 60/s, 80/s, 90/s, 95/s]
