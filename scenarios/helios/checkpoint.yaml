# What does a checkpoint that crosses the scale-up fabric every two seconds do to the chats?
#   racksim compare scenarios/helios/chat.yaml scenarios/helios/checkpoint.yaml
extends: chat.yaml

traffic:
  checkpoint: {from: gpu0..35, to: gpu36..71, bytes: 800 GB, every: 2 s}
