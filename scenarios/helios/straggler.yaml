# What do one slow accelerator and one bad cable do to the rack's tail?
#   racksim compare scenarios/helios/chat.yaml scenarios/helios/straggler.yaml
extends: chat.yaml

faults:
  slow_gpu: {kind: straggler, node: gpu5, factor: 0.4, at: 30 s, for: 60 s}
  bad_cable: {kind: link_degrade, between: [gpu3, switch0], links: 1, factor: 0.25, at: 30 s}
