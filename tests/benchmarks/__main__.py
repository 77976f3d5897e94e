"""Prints the tables of docs/performance.md, which need an idle machine, and one of docs/statistics.md."""

import argparse
from pathlib import Path

import intervals
import serving
import solver
import studies
from timing import ROOT, build

BENCHMARKS = {
    "serving": serving.report,
    "studies": studies.report,
    "solver": solver.report,
    "intervals": intervals.report,
}

parser = argparse.ArgumentParser(prog="python3 tests/benchmarks", description=__doc__)
parser.add_argument("--only", choices=BENCHMARKS, action="append", help="run just this one; may be repeated")
parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
options = parser.parse_args()

build(options.build, "racksim")
for name in options.only or BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    BENCHMARKS[name](options.build)
