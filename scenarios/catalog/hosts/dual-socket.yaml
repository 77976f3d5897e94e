description: The two processors of a usual 8-accelerator server, as one host
cores: {value: 96, status: estimated, source: Two sockets of 48 cores; such servers vary}
memory: {value: 2 TB, status: estimated, source: 32 modules of 64 GB; such servers vary}
load_latency: {value: 111 ns, status: estimated, source: melody, note: as local DDR5 on another server; second-hand}
