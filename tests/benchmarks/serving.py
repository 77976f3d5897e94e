"""Requests a CPU second, beside BLIS."""

import json
import sys
import tempfile

from timing import measure, print_head, print_row

# BLIS f90a1e3a simulates at most so many requests of `h100_nodes(9, ...)` in the CPU time of this loop on
# CPython 3.11.
YARDSTICK = "s=0\nfor i in range(30000000): s+=i"
BLIS_REQUESTS_PER_YARDSTICK = 9500


def scenario(system, deployment, rate, requests, lengths):
    arrivals = {"process": "poisson", "rate": f"{rate}/s"}
    return {
        "system": system,
        "deployments": {"chat": deployment},
        "workloads": {"users": {"arrivals": arrivals, "requests": requests, **lengths}},
    }


def h100_nodes(nodes, requests):
    deployment = {
        "model": "llama-3.1-70b",
        "replicas": nodes,
        "parallel": {"tensor": 8},
        "routing": "round_robin",
        "batching": {"max_tokens": 2048},
    }
    lengths = {
        "input_tokens": {"dist": "normal", "mean": 1000, "stddev": 200},
        "output_tokens": {"dist": "normal", "mean": 200, "stddev": 50},
    }
    return scenario({"preset": "h100-node", "copies": nodes}, deployment, 10 * nodes, requests, lengths)


def helios(rate, **changes):
    deployment = {"model": "llama-3.1-70b", "precision": "fp8", "parallel": {"tensor": 4}, **changes}
    lengths = {
        "input_tokens": {"dist": "uniform", "min": 500, "max": 1500},
        "output_tokens": {"dist": "uniform", "min": 100, "max": 300},
    }
    return scenario({"preset": "helios"}, deployment, rate, 100_000, lengths)


TRAFFIC_AND_HEAT = {
    "traffic": {"bulk": {"from": "gpu0..35", "to": "gpu36..71", "bytes": "200 GB", "every": "1 s"}},
    "faults": {"pump": {"kind": "cooling_loss", "node": "gpu1", "factor": 0.3, "at": "60 s", "for": "120 s"}},
}
CASES = [
    ("72 H100s", h100_nodes(9, 500_000)),
    ("72 H100s", h100_nodes(9, 3_000_000)),
    ("4,608 H100s", h100_nodes(576, 600_000)),
    ("Helios, disaggregated", helios(600, pools={"prefill": {"replicas": 8}, "decode": {"replicas": 10}})),
    (
        "Helios, expert-parallel",
        helios(300, model="deepseek-v3", parallel={"data": 72, "expert": 72, "redundant_experts": 32}),
    ),
    ("Helios, traffic and heat", helios(300, replicas=9) | TRAFFIC_AND_HEAT),
]


def report(build):
    print_head("Scenario", "Requests", "Requests a CPU second", "Times BLIS", "Peak MB")
    for name, case in CASES:
        # The machine's speed drifts, so each case has a yardstick of its own.
        blis_rate = BLIS_REQUESTS_PER_YARDSTICK / measure(sys.executable, "-c", YARDSTICK, runs=3).cpu_s
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(case, file)
            file.flush()
            usage = measure(build / "racksim", "run", file.name, "--quiet")
        requests = case["workloads"]["users"]["requests"]
        rate = requests / usage.cpu_s
        figures = (requests, round(rate, -3), rate / blis_rate, usage.megabytes)
        print_row(name, *(f"{figure:,.0f}" for figure in figures))
