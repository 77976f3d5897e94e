"""Measures simulation speed: python3 tests/benchmarks/speed.py [BINARY]. It is a benchmark, not a test."""

import json
import os
import statistics
import subprocess
import sys
import tempfile

# BLIS f90a1e3a simulates at most so many of these requests in the CPU time of this loop on CPython 3.11.
YARDSTICK = "s=0\nfor i in range(30000000): s+=i"
BLIS_REQUESTS_PER_YARDSTICK = 9500


def measure(*command):
    """The median CPU seconds and peak MB of three runs."""
    runs = [os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0) for _ in range(3)]
    if any(status for _, status, _ in runs):
        sys.exit(f"{command[0]} failed")
    return statistics.median(used.ru_utime + used.ru_stime for *_, used in runs), runs[0][2].ru_maxrss / 1024


def scenario(nodes, requests):
    return {
        "system": {"preset": "h100-node", "copies": nodes},
        "deployments": {
            "chat": {
                "model": "llama-3.1-70b",
                "replicas": nodes,
                "parallel": {"tensor": 8},
                "routing": "round_robin",
                "batching": {"max_tokens": 2048},
            }
        },
        "workloads": {
            "users": {
                "arrivals": {"process": "poisson", "rate": f"{10 * nodes}/s"},
                "requests": requests,
                "input_tokens": {"dist": "normal", "mean": 1000, "stddev": 200},
                "output_tokens": {"dist": "normal", "mean": 200, "stddev": 50},
            }
        },
    }


def main():
    binary = sys.argv[1] if len(sys.argv) > 1 else "build/racksim"
    blis_rate = BLIS_REQUESTS_PER_YARDSTICK / measure(sys.executable, "-c", YARDSTICK)[0]
    print("| Devices | Requests | Requests a CPU second | Times BLIS | Peak MB |\n|---|---|---|---|---|")
    for nodes, requests in ((9, 500_000), (9, 3_000_000), (576, 600_000)):
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(scenario(nodes, requests), file)
            file.flush()
            seconds, megabytes = measure(binary, "run", file.name, "--quiet")
        rate = requests / seconds
        figures = (8 * nodes, requests, round(rate, -4), rate / blis_rate, megabytes)
        print("|", " | ".join(f"{figure:,.0f}" for figure in figures), "|")


if __name__ == "__main__":
    main()
