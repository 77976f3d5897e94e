"""Times our fabric beside SimGrid. Needs libsimgrid-dev.

Fails if a flow's finish times differ, or if ours is not 4 times as fast as SimGrid's best setting.
"""

import math
import random
import subprocess
import sys

from timing import build, print_head, print_row

PORTS = 72
PORT_RATE = 100e9
MEAN_BYTES = 1e7
REPEATS = 5
TOLERANCE_S = 2e-9
GOAL = 4

# Plain max-min sharing, without SimGrid's corrections for TCP.
MODEL = [
    "--cfg=network/model:CM02",
    "--cfg=network/crosstraffic:0",
    "--cfg=network/TCP-gamma:0",
    "--cfg=surf/precision:1e-15",
    "--cfg=maxmin/precision:1e-9",
    "--log=root.thres:error",
]
SETTINGS = {
    "full": ["--cfg=network/optim:Full"],
    "selective": ["--cfg=network/optim:Full", "--cfg=network/maxmin-selective-update:yes"],
    "lazy": ["--cfg=network/optim:Lazy"],
}


def poisson(load, count):
    draw = random.Random(1)
    start = 0.0
    for _ in range(count):
        start += draw.expovariate(load * PORTS * PORT_RATE / MEAN_BYTES)
        yield round(start, 12), *draw.sample(range(PORTS), 2), math.ceil(draw.expovariate(1 / MEAN_BYTES))


def all_to_all():
    draw = random.Random(1)
    pairs = [(a, b) for a in range(PORTS) for b in range(PORTS) if a != b]
    return [(0, a, b, round(MEAN_BYTES * draw.uniform(0.5, 1.5))) for a, b in pairs]


def run(command, flows):
    """The CPU seconds and the finish times."""
    text = "".join(" ".join(map(str, flow)) + "\n" for flow in flows)
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds, *finishes = map(float, output.split())
    return seconds, finishes


def compare(binary, name, flows):
    commands = {setting: [binary, "simgrid", *MODEL, *options] for setting, options in SETTINGS.items()}
    trials = {setting: run(command, flows)[0] for setting, command in commands.items()}
    # Other work on the machine only ever adds time, so the runs alternate and the least counts.
    contenders = [setting for setting in trials if trials[setting] < 1.5 * min(trials.values())]
    ours, theirs = [], []
    for _ in range(REPEATS):
        ours.append(run([binary, "racksim"], flows))
        theirs += [(*run(commands[setting], flows), setting) for setting in contenders]
    (our_s, our_finishes), (their_s, their_finishes, best) = min(ours), min(theirs)
    gap_s = max(abs(a - b) for a, b in zip(our_finishes, their_finishes, strict=True))
    ratio = f"{their_s / our_s:.1f} ({best})"
    print_row(name, f"{our_s / len(flows) * 1e6:.1f} us", ratio, f"{gap_s * 1e9:.3f} ns")
    return gap_s <= TOLERANCE_S and their_s >= GOAL * our_s


def report(folder):
    build(folder, "solver_benchmark", "It needs SimGrid: apt-get install libsimgrid-dev")
    loads = {
        "Poisson at 50%": poisson(0.5, 20000),
        "Poisson at 85%": poisson(0.85, 20000),
        "Unequal all-to-all": all_to_all(),
    }
    binary = folder / "tests/benchmarks/solver_benchmark"
    print_head("Load", "CPU time a flow", "Times SimGrid", "Largest gap in finish times")
    failed = [name for name, flows in loads.items() if not compare(binary, name, list(flows))]
    if failed:
        sys.exit(f"Not equal to SimGrid and {GOAL} times as fast: {', '.join(failed)}")
