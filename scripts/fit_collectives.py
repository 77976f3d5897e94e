#!/usr/bin/env python3
"""Fits the collective libraries' constants, and finds their error on systems and ops left out of the fit.

The CSV has the columns system, op, ranks, bytes and time_us; each row's ranks lie in one scale-up domain.
racksim supplies what the wiring costs. This adds the constants as models/fabric/collective.cpp does, and
ends by checking that racksim, given the fitted constants, agrees. It needs SciPy.
"""

import argparse
import csv
import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import least_squares

Constants = Mapping[str, float]

# Each constant's starting value, toward which it is drawn weakly, and its upper bound. Times are in us.
SHARED = {
    "launch": (6.6, 50),
    "peer_overhead": (0.2, 5),
    "memory_passes": (1.0, 4),
    "simple.setup": (20.0, 100),
    "simple.step": (2.6, 20),
    "simple.efficiency": (0.95, 1),
    "ll.step": (0.2, 5),
    "ll.efficiency": (0.4, 0.5),
    "direct.setup": (1.0, 20),
    "direct.efficiency": (0.95, 1),
}
STARTS = {
    "rccl": SHARED,
    "nccl": SHARED
    | {
        "ll128.setup": (7.4, 50),
        "ll128.step": (1.1, 10),
        "ll128.efficiency": (0.75, 120 / 128),
        "in_switch.setup": (25.0, 100),
        "in_switch.efficiency": (0.85, 1),
        "blackwell:launch": (6.6, 50),
        "blackwell:ll.step": (0.2, 5),
    },
}
BLACKWELL = ("b200-node", "gb200-nvl72")  # Their own two constants make the entry nccl-blackwell.
ALGORITHMS = {"rccl": ("ring", "direct"), "nccl": ("ring", "in_switch")}
PROTOCOLS = {"ring": ("simple", "ll128", "ll"), "direct": ("simple", "ll"), "in_switch": ("simple",)}
ALL_TO_ALL_LL_LIMIT = 16384
PRIOR_WEIGHT = 0.1
TRIES = 6  # The fastest of several lines has local minima, so the fit starts from several places.
OUTLIER = 0.1  # A log error beyond this counts linearly.


@dataclass(frozen=True)
class Wire:
    """One algorithm's costs with no software, in us."""

    algorithm: str
    steps: int
    latency: float
    per_byte: float
    per_memory_byte: float


@dataclass(frozen=True)
class Row:
    system: str
    op: str
    ranks: int
    size: int
    time_us: float
    library: str
    wires: tuple[Wire, ...]


def probe(binary: str, system: str, op: str, ranks: int, size: int, *options: str) -> Any:
    words = ["--system", system, "--op", op, "--ranks", str(ranks), "--bytes", str(size), *options]
    command = [binary, "probe", "collective", *words, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "in_switch needs" in done.stderr:
        return None
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


@cache
def wires_of(binary: str, system: str, op: str, ranks: int) -> tuple[str, tuple[Wire, ...]]:
    usual = probe(binary, system, op, ranks, 0)
    library = usual["library"].removesuffix("-blackwell")
    if usual["domains"] > 1 or library not in STARTS:
        raise SystemExit(f"{ranks} ranks of {system} are not one scale-up domain with RCCL or NCCL")
    wires = []
    size = 10**6  # So that seconds are microseconds a byte.
    for algorithm in ("direct",) if op == "all_to_all" else ALGORITHMS[library]:
        options = ("--algorithm", algorithm, "--set", "system.collectives={base: ideal, memory_passes: 1}")
        if empty := probe(binary, system, op, ranks, 0, *options):
            full = probe(binary, system, op, ranks, size, *options)
            memory = full["latency_s"] - empty["time_s"]
            wires.append(Wire(algorithm, empty["steps"], empty["time_s"] * 1e6, full["transfer_s"], memory))
    return library, tuple(wires)


def read_rows(binary: str, path: Path) -> list[Row]:
    rows = []
    with path.open(newline="") as file:
        for cells in csv.DictReader(file):
            case = (cells["system"], cells["op"], int(cells["ranks"]))
            rows.append(Row(*case, int(cells["bytes"]), float(cells["time_us"]), *wires_of(binary, *case)))
    return rows


def method_time(row: Row, wire: Wire, protocol: str, constants: Constants) -> float:
    if row.op == "all_to_all" and protocol == "ll" and row.size > ALL_TO_ALL_LL_LIMIT * row.ranks:
        return np.inf
    fill = 0 if wire.algorithm == "direct" else constants.get(f"{protocol}.setup", 0)
    setup = fill + constants.get(f"{wire.algorithm}.setup", 0)
    peers = row.ranks - 1 if wire.algorithm == "direct" else 0
    fixed = constants["launch"] + setup + peers * constants["peer_overhead"]
    efficiency = constants[f"{protocol}.efficiency"] * constants.get(f"{wire.algorithm}.efficiency", 1)
    per_byte = wire.per_byte / efficiency + constants["memory_passes"] * wire.per_memory_byte
    return fixed + wire.latency + wire.steps * constants[f"{protocol}.step"] + row.size * per_byte


def constants_for(row: Row, constants: Constants) -> Constants:
    if row.system not in BLACKWELL:
        return constants
    return {name.removeprefix("blackwell:"): value for name, value in constants.items()}


def predict(row: Row, constants: Constants) -> float:
    constants = constants_for(row, constants)
    return min(
        method_time(row, wire, protocol, constants)
        for wire in row.wires
        for protocol in PROTOCOLS[wire.algorithm]
        if f"{protocol}.step" in constants
    )


def fit(library: str, rows: Sequence[Row]) -> Constants:
    has_blackwell = any(row.system in BLACKWELL for row in rows)
    has_others = any(row.system not in BLACKWELL for row in rows)
    names = [name for name in STARTS[library] if ":" not in name or (has_blackwell and has_others)]
    start, most = np.array([STARTS[library][name] for name in names]).T

    def residuals(values: Any) -> Any:
        constants = dict(zip(names, values.tolist(), strict=True))
        errors = np.log([predict(row, constants) / row.time_us for row in rows])
        softened = errors / (1 + (errors / OUTLIER) ** 2) ** 0.25
        return np.concatenate([softened, PRIOR_WEIGHT * np.log(values / start)])

    random = np.random.default_rng(1)
    guesses = [start] + [np.minimum(start * random.lognormal(0, 0.3, len(start)), most) for _ in range(TRIES)]
    fits = [
        least_squares(residuals, guess, bounds=(1e-3, most), x_scale=start, ftol=1e-4) for guess in guesses
    ]
    found = min(fits, key=lambda each: each.cost)
    return {name: float(f"{value:.3g}") for name, value in zip(names, found.x, strict=True)}


def describe(errors: Sequence[float]) -> str:
    return f"{len(errors)} rows, median {np.median(errors):.1%}, p90 {np.percentile(errors, 90):.1%}"


def errors_of(rows: Sequence[Row], constants: Constants) -> list[float]:
    return [abs(predict(row, constants) / row.time_us - 1) for row in rows]


def leave_out(library: str, rows: Sequence[Row], group_of: Callable[[Row], str]) -> None:
    for group in sorted({group_of(row) for row in rows}):
        if rest := [row for row in rows if group_of(row) != group]:
            held = [row for row in rows if group_of(row) == group]
            print(f"  {group}, left out: {describe(errors_of(held, fit(library, rest)))}")


def check_against_racksim(binary: str, rows: Sequence[Row], constants: Constants) -> None:
    for row in rows[:: max(1, len(rows) // 10)]:
        options = ["--set", f"system.collectives.base={row.library}"]
        for name, value in constants_for(row, constants).items():
            unit = "" if name.endswith(("efficiency", "passes")) else " us"
            options += [] if ":" in name else ["--set", f"system.collectives.{name}={value}{unit}"]
        time_us = probe(binary, row.system, row.op, row.ranks, row.size, *options)["time_s"] * 1e6
        if not np.isclose(time_us, predict(row, constants), rtol=1e-6):
            raise SystemExit(f"racksim gives {time_us} us and this script {predict(row, constants)}: {row}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurements", type=Path)
    parser.add_argument("--binary", default="build/racksim")
    arguments = parser.parse_args()
    all_rows = read_rows(arguments.binary, arguments.measurements)
    for library in sorted({row.library for row in all_rows}):
        rows = [row for row in all_rows if row.library == library]
        constants = fit(library, rows)
        print(f"{library}: {constants}")
        for system in sorted({row.system for row in rows}):
            own = [row for row in rows if row.system == system]
            print(f"  {system}, fitted: {describe(errors_of(own, constants))}")
        leave_out(library, rows, lambda row: row.system)
        leave_out(library, rows, lambda row: row.op)
        check_against_racksim(arguments.binary, rows, constants)


if __name__ == "__main__":
    main()
