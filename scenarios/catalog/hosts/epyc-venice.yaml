description: AMD EPYC 9G76 (Venice), as fitted to a Helios tray
cores: {value: 96, status: published, source: cdna5}
