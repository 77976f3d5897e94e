description: 8 MI325X in a full xGMI mesh, on PCIe 5
preset: mi300x-node
nodes:
  gpu: {model: mi325x}
