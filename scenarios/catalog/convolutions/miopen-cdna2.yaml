description: Convolutions on cdna2
