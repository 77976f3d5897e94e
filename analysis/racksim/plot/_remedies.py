"""The p99 that each remedy of an explanation gives."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from racksim import _cells
from racksim._result import Result
from racksim._summary import REAL_SYSTEM, Json, band_of, is_in_doubt
from racksim.plot import _canvas, _notes, _palette, _select, _units

_COLOURS = {
    "as it is": _palette.INK,
    "helps": _palette.GOOD,
    "no gain beyond noise": "#BBBBBB",
    "makes it worse": _palette.BAD,
}


def remedies(result: Result, *, ax: Axes | None = None) -> Figure:
    """The p99 of an explanation's scenario, and of the same requests with each remedy, best first."""
    summary = _select.require(result, "explain").summary
    metric = summary["metric"]
    rows = [summary, *summary["remedies"]]
    labels = ["as it is", *(each["action"] for each in summary["remedies"])]
    seconds = [_select.figure_of(each, "p99_s") for each in rows]
    workload = summary["result"]["workloads"][summary["workload"]]
    objectives = [each for each in _select.objectives_of(workload, metric) if each["percentile"] == "p99"]
    scale, unit = _units.time_unit([*seconds, *(each["limit_s"] for each in objectives)])

    ax = _canvas.axes_for(ax, max(3.2, _canvas.rows_height(labels) + 0.7))
    effects = ["as it is", *map(_effect, summary["remedies"])]
    ax.barh(
        range(len(rows)), [each * scale for each in seconds], 0.6, color=[_COLOURS[each] for each in effects]
    )
    for row, each in enumerate(rows):
        _canvas.annotate_row(
            ax, row, _remark(each, summary["blamed"], in_doubt=row == 0 and is_in_doubt([workload]))
        )
    legend: _canvas.Legend = [(Patch(color=_COLOURS[each]), each) for each in dict.fromkeys(effects[1:])]
    if math.isfinite(seconds[0]):
        factor = summary["noise"]["p99_factor"]
        ends = seconds[0] * scale / factor, seconds[0] * scale * factor
        legend.append(
            (ax.axvspan(*ends, color="#F0E442", alpha=0.5, linewidth=0, zorder=0.7, label="noise"), "noise")
        )
    if band := band_of(workload, f"{metric}_s", "p99"):
        (whisker,) = ax.plot(
            [scale * end for end in band], [0, 0], "|-", color=_palette.LINES[4], label="band90"
        )
        legend.append((whisker, "model's error"))
    for each in objectives:
        rule = ax.axvline(each["limit_s"] * scale, color="black", linestyle="--", linewidth=1.2, label="SLO")
        legend.append((rule, f"SLO: {_notes.objective_text(each)}"))
    _canvas.name_rows(ax, labels)
    _canvas.add_legend_above(ax, legend)
    title = _select.METRIC_TITLES[metric]
    ax.set_xlim(left=0)
    ax.set_xlabel(f"{_notes.capitalised(title)} p99 ({unit})")
    untried = [each["action"] for each in summary["not_tried"]]
    notes = [
        "The same requests with one change at a time, without the warm-up. The p99 is of those that "
        "completed, so a remedy that wins back lost requests can help and still raise it.",
        f"Noise is from {summary['noise']['runs']} runs with changes too small to matter.",
        f"The whisker spans {REAL_SYSTEM}; the remedies have none, and are no surer." * bool(band),
        f"Not tried: {_notes.first_few(untried)}." * bool(untried),
        _notes.basis([summary["result"]]),
    ]
    return _canvas.finish([ax], f"What would lower the {title} p99 of {summary['workload']}", notes)


def _effect(remedy: Json) -> str:
    if remedy["helps"]:
        return "helps"
    return (
        "makes it worse"
        if "worse" in (remedy["p99_effect"], remedy["lost_effect"])
        else "no gain beyond noise"
    )


def _remark(row: Json, blamed: list[str], *, in_doubt: bool) -> str:
    return _notes.joined(
        "none completed" if row["p99_s"] is None else _cells.seconds(row["p99_s"]),
        f"{row['lost']:,} lost ({_cells.share(row['lost'] / row['offered'])})"
        if row["lost"]
        else "none lost",
        {True: "SLO met", False: "SLO missed", None: ""}[row["slo_met"]] + " (in doubt)" * in_doubt,
        "OVERLOADED" * row["overloaded"],
        "BLAMED" * (row.get("path") in blamed),
    )
