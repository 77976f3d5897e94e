"""How long a user waits for the README's scenario, and what a second core gives a sweep."""

import re
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import ROOT, measure, print_head, print_row

RATES = "workloads.users.arrivals.rate=[100/s, 150/s, 200/s, 250/s]"
SWEEP = ("--vary", RATES, "--set", "sweep.replications=10")
ROUNDS = 5


def report_second_core(binary, path):
    def sweep(jobs):
        return measure(binary, "sweep", path, "--quiet", *SWEEP, "--jobs", jobs, runs=1)

    # The machine's speed drifts, so the ways take turns. Separate processes show what its cores allow.
    rounds = []
    for _ in range(ROUNDS):
        one, two = sweep("1"), sweep("2")
        with ThreadPoolExecutor() as threads:
            apart_s = statistics.mean(each.wall_s for each in threads.map(sweep, "11"))
        rounds.append((one.wall_s / two.wall_s, 2 * one.wall_s / apart_s, two.cpu_s / two.wall_s))
    print()
    print_head("A sweep of 40 runs", "Median", "Range")
    names = (
        "Speed with `--jobs 2` over `--jobs 1`",
        "The same for two separate processes",
        "Cores kept busy",
    )
    for name, figures in zip(names, zip(*rounds, strict=True), strict=True):
        print_row(name, f"{statistics.median(figures):.2f}", f"{min(figures):.2f} to {max(figures):.2f}")


def report(build):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rack.yaml"
        path.write_text(re.search(r"```yaml\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1])

        def wait_s(command, *options):
            return measure(build / "racksim", command, path, "--quiet", *options, runs=3).wall_s

        print_head("Command", "Seconds")
        print_row("`run`", f"{wait_s('run'):.2f}")
        print_row("`run -o`", f"{wait_s('run', '-o', Path(folder) / 'rack.h5'):.2f}")
        for command in ("explain", "capacity", "size"):
            print_row(f"`{command}`", f"{wait_s(command):.1f}")
        report_second_core(build / "racksim", path)
