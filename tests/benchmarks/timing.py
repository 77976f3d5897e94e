"""What the benchmarks share: building, timing a process and printing a table."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Usage(NamedTuple):
    cpu_s: float
    wall_s: float
    megabytes: float


def build(folder, target, hint=""):
    if not (folder / "CMakeCache.txt").exists():
        subprocess.run(["cmake", "-S", ROOT, "-B", folder], stdout=sys.stderr, check=True)
    command = ["cmake", "--build", folder, "--parallel", str(os.cpu_count()), "--target", target]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"{target} did not build. {hint}")


def measure(*command, runs=5):
    """The median of each figure."""
    usages = []
    for _ in range(runs):
        start = time.perf_counter()
        _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit(f"Failed: {' '.join(map(str, command))}")
        usages.append((used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / 1024))
    return Usage(*map(statistics.median, zip(*usages, strict=True)))


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*titles):
    print_row(*titles)
    print("|---" * len(titles) + "|")
