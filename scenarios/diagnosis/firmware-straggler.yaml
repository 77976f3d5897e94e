# One accelerator comes back from an update with old firmware, at 40% of its speed, and a cable is bad too.
# Which of the two raises the p99?
#   racksim explain scenarios/diagnosis/firmware-straggler.yaml
extends: healthy.yaml

faults:
  bad_cable: {kind: link_degrade, between: [gpu43, switch0], links: 1, factor: 0.25, at: 20 s}
  old_firmware: {kind: straggler, node: gpu21, factor: 0.4, at: 60 s, for: 40 s}
