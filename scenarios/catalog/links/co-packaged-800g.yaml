description: ethernet-800g with the optics in the package of the switch
base: ethernet-800g
energy: {value: 6.9 pJ/bit, status: published, source: bailly, note: 5.5 W for 800 Gb/s}
