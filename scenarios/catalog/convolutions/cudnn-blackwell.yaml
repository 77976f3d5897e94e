description: Convolutions on blackwell
