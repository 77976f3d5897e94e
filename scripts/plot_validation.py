#!/usr/bin/env python3
"""Draws predicted against measured figures of serving runs, for docs/validation.md.

Each prediction is from a fit that lacked the run's whole stack.
"""

import argparse
import csv
import json
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullFormatter

PANELS = {"tpot_mean_ms": "Mean TPOT", "tpot_p99_ms": "p99 TPOT", "ttft_p99_ms": "p99 TTFT"}
# Okabe and Ito's, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


@dataclass(frozen=True)
class Point:
    metric: str
    engine: str
    measured: float
    ratio: float


def read_points(runs_file: Path, fit_file: Path) -> list[Point]:
    with runs_file.open(newline="", encoding="utf-8") as stream:
        reader = csv.DictReader(stream)
        runs = {reader.line_num: row for row in reader}  # noqa: B035 - It advances with each row.
    fits = json.loads(fit_file.read_text(encoding="utf-8")).get("fits") or [{}]
    ratios = [
        each
        for each in fits[-1].get("ratios", [])
        if each["metric"] in PANELS and Path(each["file"]).name == runs_file.name
    ]
    points = []
    for each in ratios:
        line, metric, ratio = each["line"], each["metric"], each["left_out"]
        run = runs.get(line, {})
        for column in (metric, "engine"):
            if not run.get(column):
                raise ValueError(f"{runs_file}:{line}: has no {column}; give the file that was fitted")
        if ratio is None or ratio <= 0:
            raise ValueError(f"{fit_file}: has no left-out prediction of {metric} for line {line}")
        points.append(Point(metric, run["engine"], float(run[metric]), ratio))
    if missing := [metric for metric in PANELS if all(each.metric != metric for each in points)]:
        raise ValueError(
            f"{fit_file}: its last fit has no ratios of {', '.join(missing)} from {runs_file.name}"
        )
    return points


def draw_panel(ax: Axes, title: str, points: list[Point], colours: dict[str, str]) -> None:
    # Files are sorted, so in their order the last engine would hide the others.
    points = sorted(points, key=lambda each: each.measured)
    measured = [each.measured for each in points]
    predicted = [each.measured * each.ratio for each in points]
    ends = min(measured + predicted) / 1.3, max(measured + predicted) * 1.3
    ax.scatter(measured, predicted, s=7, c=[colours[each.engine] for each in points], alpha=0.6, linewidths=0)
    ax.plot(ends, ends, color="#333333", linewidth=0.8)
    ax.set(xscale="log", yscale="log", xlim=ends, ylim=ends, aspect="equal")
    ax.set(xlabel="Measured (ms)", ylabel="Predicted (ms)")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axis.set_minor_formatter(NullFormatter())
    ax.tick_params(labelsize=8)
    ax.spines[["top", "right"]].set_visible(False)
    error = statistics.median(abs(each.ratio - 1) for each in points)
    ax.set_title(f"{title}\nmedian error {error:.0%}, {len(points):,} runs", loc="left", fontsize=10)


def draw(points: list[Point]) -> Figure:
    engines = sorted({each.engine for each in points})
    if len(engines) > len(COLOURS):
        raise ValueError(f"{len(engines)} engines are more than the {len(COLOURS)} that can be told apart")
    colours = dict(zip(engines, COLOURS, strict=False))
    figure = Figure(figsize=(10.5, 4.1), dpi=90, layout="constrained")
    for ax, (metric, title) in zip(figure.subplots(1, len(PANELS)), PANELS.items(), strict=True):
        draw_panel(ax, title, [each for each in points if each.metric == metric], colours)
    keys = [Line2D([], [], color=colour, marker="o", linestyle="none") for colour in colours.values()]
    figure.legend(keys, engines, loc="outside lower center", ncols=len(engines), frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, metavar="RUNS.csv", help="the measured runs")
    parser.add_argument("fit", type=Path, metavar="FIT.json", help="what `racksim calibrate --json` printed")
    parser.add_argument("output", type=Path, metavar="OUT.png")
    arguments = parser.parse_args()
    try:
        draw(read_points(arguments.runs, arguments.fit)).savefig(
            arguments.output, bbox_inches="tight", metadata={"Software": None}
        )
    except json.JSONDecodeError as error:
        sys.exit(f"{arguments.fit}: is not JSON: {error}")
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
