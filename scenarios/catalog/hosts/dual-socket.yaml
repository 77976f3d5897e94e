description: The two processors of a usual 8-accelerator server, as one host
cores: {value: 96, status: estimated, source: Two sockets of 48 cores; such servers vary}
