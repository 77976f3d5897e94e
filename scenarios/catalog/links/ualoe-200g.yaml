description: UALink over Ethernet, as Helios ships it
lanes: {value: 2, status: published, source: cdna5}
lane_rate: {value: 200 Gb/s, status: published, source: cdna5}
efficiency: {value: 90.5%, status: measured, source: primus, note: "one pair reaches 1.61-1.65 of 1.8 TB/s, framing included"}
latency: {value: 275 ns, status: estimated, source: scale-up-ethernet, note: "bridge, PHY and cable, and the accelerator's cache path"}
tier: scale_up
