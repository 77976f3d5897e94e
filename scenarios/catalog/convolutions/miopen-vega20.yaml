description: Convolutions on vega20
