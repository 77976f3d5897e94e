# How do 18 H100 nodes, with twice the accelerators, fare on the chats that one Helios rack serves?
#   racksim compare scenarios/helios/chat.yaml scenarios/helios/h100-nodes.yaml
extends: chat.yaml

system: {preset: h100-node, copies: 18}

deployments:
  chat: {replicas: 36, parallel: {tensor: 4}}
