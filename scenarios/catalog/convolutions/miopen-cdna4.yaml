description: Convolutions on cdna4
