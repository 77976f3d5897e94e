"""Sweeps on a Dask cluster. Each task is a shard, and the client merges them."""
