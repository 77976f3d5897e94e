description: Convolutions on cdna3
