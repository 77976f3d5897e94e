description: ethernet-800g, named for its pluggable optical modules
base: ethernet-800g
