"""A sweep's percentiles against its load, or against another parameter."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from racksim._result import Result
from racksim._summary import Json
from racksim.plot import _canvas, _notes, _palette, _select, _sweep, _units
from racksim.plot import _sweep_marks as marks
from racksim.plot._select import Names
from racksim.plot._sweep import Where
from racksim.plot._sweep_lines import Lines, Spot, lines_of

_PERCENTILES = ("p50", "p95", "p99", "p999")


def percentiles_by_load(
    result: Result,
    metric: str | None = None,
    *,
    workload: Names = None,
    percentiles: Names = None,
    x: str | None = None,
    where: Where = None,
    ax: Axes | None = None,
) -> Figure:
    """Percentiles against load, with their bands and the SLO.

    Args:
        result: A sweep.
        metric: `latency`, `ttft`, `tpot` or `itl`; for traffic, `duration` or `step_time`. By default the
            one whose SLO is missed most often, or else the first that has an SLO, or else the first.
        workload: One name or several; by default all. It may name traffic instead.
        percentiles: Of `p50`, `p95`, `p99` and `p999`. By default the first three for one line, and p99 for
            several, and those of the SLO.
        x: The path of a parameter, its ending, or `case`. By default the load, if that was swept.
        where: Keeps the points whose parameters have these values, as `{"max_queue": [16, 64]}`.
        ax: Axes to draw on, in place of a new figure.
    """
    points = _sweep.points_of(_select.require(result, "sweep"), where)
    lines = lines_of(points, _names(points, workload), x)
    samples = [each for spot in lines.spots for each in spot.samples]
    metric = _metric(samples, metric)
    objectives = [
        (line.workload, each)
        for line in lines.lines
        for spot in line.spots
        for sample in spot.samples
        for each in _select.objectives_of(sample, metric)
    ]
    drawn = _percentiles(lines, percentiles, [each for _, each in objectives])
    most = len(_palette.LINES) if len(drawn) > 1 else _palette.MOST_LINES
    _select.check_count(len(lines.lines), most, "lines")
    several = len({line.workload for line in lines.lines}) > 1
    limits = {
        f"SLO{f' of {name}' * several}: {_notes.objective_text(each)}": each["limit_s"]
        for name, each in objectives
    }

    field = f"{metric}_s"
    times = [value for spot in lines.spots for each in drawn for value in spot.values(field, each)]
    times += limits.values()
    scale, unit = _units.time_unit(times)
    curves = [(index, line, each) for index, line in enumerate(lines.lines) for each in drawn]
    labels = [_notes.joined(line.name, _units.percentile_title(each)) for _, line, each in curves]
    keys = marks.mark_keys(lines, field, drawn[0])
    ax = _canvas.axes_for(ax, _canvas.legend_height([*labels, *limits, *(text for _, text in keys)]))

    legend: _canvas.Legend = []
    highest = []
    for (index, line, percentile), label in zip(curves, labels, strict=True):
        rank = drawn.index(percentile)
        colour, dashes = _palette.line_style(rank if len(lines.lines) == 1 else index)
        if len(lines.lines) > 1 and len(drawn) > 1:
            dashes = _palette.DASHES[rank]
        values = [scale * spot.mean(field, percentile) for spot in line.spots]
        bands = [_band(spot, field, percentile, scale, marks.replications_of(lines)) for spot in line.spots]
        legend.append((marks.draw_line(ax, lines, line, values, bands, (colour, dashes), label), label))
        if rank == 0:
            places = marks.places_of(lines, line)
            highest += [(*each, colour) for each in zip(places, values, line.spots, strict=True)]
    legend += _canvas.draw_limits(ax, limits, scale)

    marks.set_x_axis(ax, lines)
    logarithmic = _units.is_wide(times, 15)
    ax.margins(x=0.07, y=0.12)
    if logarithmic:
        ax.set_yscale("log")
        _units.plain_log_ticks(ax.yaxis)
    else:
        ax.set_ylim(0, 1.12 * max(ax.dataLim.y1, scale * max(limits.values(), default=0)) or 1)
    title = _select.METRIC_TITLES[metric]
    ax.set_ylabel(f"{_notes.capitalised(title)} ({unit}{', log scale' * logarithmic})")
    marks.label_losses(ax, lines, highest)
    _canvas.add_legend(ax, legend + keys)
    notes = [
        "Percentiles are of what completed, without the warm-up.",
        _band_note(lines, field, drawn),
        "An SLO is on a percentile that is not drawn, so hold no line to it."
        * any(each["percentile"] not in drawn for _, each in objectives),
        "The SLO differs between points; the hollow marks give each its own verdict."
        * (len(limits) > len({(name, each["percentile"]) for name, each in objectives})),
        *marks.common_notes(lines),
        _sweep.scope_note(result, where),
    ]
    return _canvas.finish([ax], marks.title_of(lines, title), notes)


def _names(points: list[_sweep.Point], workload: Names) -> list[str]:
    runs = [each.run for each in points if each.run]
    if not runs:
        raise _select.PlotError(f"no point of the sweep could run: {points[0].error}")
    workloads = [name for run in runs for name in run["workloads"]]
    traffic = [name for run in runs for name in run["traffic"]]
    return _select.choose_all(
        "workload", workload, workloads if workloads and not workload else workloads + traffic
    )


def _metric(samples: list[Json], metric: str | None) -> str:
    metrics = _select.choose_all("metric", metric, _select.metrics_of(samples))

    def rank(name: str) -> tuple[int, bool]:
        objectives = [objective for each in samples for objective in _select.objectives_of(each, name)]
        return sum(not each["met"] for each in objectives), bool(objectives)

    return max(metrics, key=rank)


def _percentiles(lines: Lines, asked: Names, objectives: Sequence[Json]) -> list[str]:
    """Highest first."""
    if asked is None:
        usual = ["p50", "p95", "p99"] if len(lines.lines) == 1 else ["p99"]
        asked = usual + [each["percentile"] for each in objectives if each["percentile"] in _PERCENTILES]
    chosen = _select.choose_all("percentile", asked, _PERCENTILES)
    return [each for each in reversed(_PERCENTILES) if each in chosen]


def _band(spot: Spot, field: str, percentile: str, scale: float, replications: int) -> marks.Band:
    low, high = marks.spread(spot.values(field, percentile))
    if replications == 1 and spot.samples:
        intervals = spot.samples[0].get(field, {}).get("ci95") or {}
        low, high = intervals.get(percentile) or (math.nan, math.nan)
    return low * scale, high * scale


def _band_note(lines: Lines, field: str, drawn: list[str]) -> str:
    if marks.replications_of(lines) > 1:
        return marks.replications_note(lines)
    known = [math.isfinite(_band(spot, field, each, 1, 1)[0]) for spot in lines.spots for each in drawn]
    if not any(known):
        return "Each point is one run that gave no interval; add replications to see the spread."
    return "Bands are each run's own 95% interval" + (
        "." if all(known) else "; a point without one is no surer."
    )
