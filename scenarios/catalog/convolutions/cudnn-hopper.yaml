description: Convolutions on hopper
