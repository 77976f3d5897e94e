description: Convolutions on cdna5
