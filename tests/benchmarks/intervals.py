"""How often the 95% intervals of short LLM runs hold the figures of a very long one."""

import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

from timing import print_head, print_row

SEEDS = 100
METRICS = ("latency_s", "ttft_s", "tpot_s", "itl_s")
PERCENTILES = ("p50", "p95", "p99")


def lognormal(median, sigma):
    return {"dist": "lognormal", "median": median, "sigma": sigma, "max": 16_000}


def scenario(preset, layout, arrivals, prompt, answer, **workload):
    if not isinstance(arrivals, dict):
        arrivals = {"process": "poisson", "rate": f"{arrivals}/s"}
    workload |= {"arrivals": arrivals, "input_tokens": prompt, "output_tokens": answer}
    return {
        "system": {"preset": preset},
        "deployments": {"d": {"model": "llama-3.1-70b", "precision": "fp8", **layout}},
        "workloads": {"w": workload},
    }


RACK = {"replicas": 18, "parallel": {"tensor": 4}}
NODE = {"parallel": {"tensor": 8}}
POOLS = {"parallel": {"tensor": 2}, "pools": {"prefill": {"replicas": 2}, "decode": {"replicas": 2}}}
TALK = {"turns": 4, "gap": {"dist": "exponential", "mean": "20 s"}}
LOOP = {"process": "closed_loop", "clients": 64}
CASES = {
    "The README's rack": (scenario("helios", RACK, 250, lognormal(1000, 0.8), 200), [10_000, 50_000]),
    "Long answers": (scenario("helios", RACK, 20, 1000, lognormal(3000, 0.5)), [10_000]),
    "One node": (scenario("h100-node", NODE, 10, lognormal(1000, 0.6), lognormal(200, 0.6)), [1000, 10_000]),
    "Pools": (scenario("mi300x-node", POOLS, 6, lognormal(1000, 0.6), lognormal(200, 0.6)), [5000]),
    "Conversations": (scenario("h100-node", NODE, 2, 300, lognormal(200, 0.6), conversation=TALK), [10_000]),
    "Closed loop": (scenario("h100-node", NODE, LOOP, 1000, lognormal(300, 0.8)), [5000]),
}


def figures(binary, file, requests, seed, *words):
    command = [
        binary,
        "run",
        file,
        "--json",
        "--seed",
        str(seed),
        "--set",
        f"workloads.w.requests={requests}",
    ]
    return json.loads(subprocess.run([*command, *words], capture_output=True, check=True).stdout)[
        "workloads"
    ]["w"]


def cell(runs, settled, percentile):
    """Of the intervals of all four metrics, the percentage that cover, miss and are absent."""
    found = [
        (run[metric]["ci95"][percentile], settled[metric][percentile]) for run in runs for metric in METRICS
    ]
    # A histogram is good to 0.1%.
    covers = [ends[0] / 1.001 <= truth <= ends[1] * 1.001 for ends, truth in found if ends]
    counts = (sum(covers), len(covers) - sum(covers), len(found) - len(covers))
    return " / ".join(f"{100 * count / len(found):.0f}" for count in counts)


def report(build):
    print_head("Scenario", "Requests", *PERCENTILES)
    for name, (case, lengths) in CASES.items():
        with (
            tempfile.NamedTemporaryFile("w", suffix=".json") as file,
            ThreadPoolExecutor(os.cpu_count()) as pool,
        ):
            json.dump(case, file)
            file.flush()
            start = (build / "racksim", file.name)
            # From an empty start, so that the truth owes nothing to the lead-in.
            settled = figures(*start, 2_000_000, 0, "--set", "run={measure: whole, warmup: 1500 s}")
            for requests in lengths:
                runs = [pool.submit(figures, *start, requests, seed) for seed in range(1, SEEDS + 1)]
                runs = [run.result() for run in runs]
                print_row(name, f"{requests:,}", *(cell(runs, settled, each) for each in PERCENTILES))
