description: NVIDIA's collective library
