description: NVIDIA HGX H200 - 8 H200 on 4 NVSwitch chips, on PCIe 5
preset: h100-node
nodes:
  gpu: {model: h200}
