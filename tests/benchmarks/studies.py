"""How long a user waits for the README's scenario, and what a second core gives a sweep."""

import re
import tempfile
from pathlib import Path

from timing import ROOT, measure, print_head, print_row

RATES = "workloads.users.arrivals.rate=[100/s, 150/s, 200/s, 250/s]"
SWEEP = ("--vary", RATES, "--replications", "10")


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
        one, two = (wait_s("sweep", *SWEEP, "--jobs", jobs) for jobs in "12")
        print_row("`sweep` of 40 runs, `--jobs 1`", f"{one:.1f}")
        print_row("`sweep` of 40 runs, `--jobs 2`", f"{two:.1f}, {one / two:.2f} times as fast")
