"""Draws a figure of a sweep's points: lines, bands, and the marks of those not to be taken at face value."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from racksim import _cells
from racksim.plot import _canvas, _notes, _palette, _select, _units
from racksim.plot._sweep import failures_note
from racksim.plot._sweep_lines import Line, Lines, Spot

Band = tuple[float, float]

_MOST_LOSS_LABELS = 24


def _index(lines: Lines, line: Line) -> int:
    return next(index for index, each in enumerate(lines.lines) if each is line)


def places_of(lines: Lines, line: Line) -> list[float]:
    """Lines share a category side by side."""
    shift = 0.6 * ((_index(lines, line) + 0.5) / len(lines.lines) - 0.5) if lines.categories else 0
    return [spot.x + shift for spot in line.spots]


def spread(values: Sequence[float]) -> Band:
    """The least and the greatest of several replications."""
    whole = len(values) > 1 and all(map(math.isfinite, values))
    return (min(values), max(values)) if whole else (math.nan, math.nan)


def draw_line(
    ax: Axes,
    lines: Lines,
    line: Line,
    values: Sequence[float],
    bands: Sequence[Band],
    style: tuple[str, str],
    label: str,
) -> Line2D:
    """Returns the legend's sample. Only steady points of a quantity are joined."""
    colour, dashes = style
    x, y = np.array(places_of(lines, line)), np.array(values)
    low, high = np.array(bands).T
    overloaded = np.array([spot.overloaded for spot in line.spots])
    missed = np.array([spot.misses_slo for spot in line.spots])
    # Categories have no dashes to tell them by, so their markers change instead.
    marker = "osDp"[_palette.DASHES.index(dashes)] if lines.categories else "o"
    girth = 1 if lines.categories else _palette.girth(_index(lines, line), len(lines.lines))
    if not lines.categories:
        joined = np.where(overloaded, np.nan, y)
        ax.plot(x, joined, color=colour, linestyle=dashes, linewidth=1.5 * girth, label=label)
        ax.fill_between(x, np.where(overloaded, np.nan, low), high, color=colour, alpha=0.15, linewidth=0)
    ax.vlines(x, low, high, color=colour, linewidth=1.2, alpha=0.6, label=f"{label}: band")
    for chosen, shape, name in ((~overloaded, marker, "steady"), (overloaded, "^", "overloaded")):
        shown = chosen & np.isfinite(x) & np.isfinite(y)
        if shown.any():
            faces = ["white" if each else colour for each in missed[shown]]
            size = (55 if shape == "^" else 28) * girth**1.8
            ax.scatter(
                x[shown],
                y[shown],
                size,
                faces,
                marker=shape,
                edgecolors=colour,
                zorder=3,
                label=f"{label}: {name}",
            )
    absent = np.isfinite(x) & ~np.isfinite(y) & [bool(spot.samples) or spot.failed for spot in line.spots]
    if absent.any():
        _canvas.mark_along_top(ax, x[absent], colour, f"{label}: absent")
    if lines.categories:
        return _canvas.key(color=colour, marker=marker)
    return _canvas.key(color=colour, linestyle=dashes)


def label_losses(ax: Axes, lines: Lines, marks: Sequence[tuple[float, float, Spot, str]]) -> None:
    """Beside each point (x, y, spot, colour) that lost requests. Call it once the scales are set."""
    lossy = [each for each in marks if each[2].lost_share > 0 and math.isfinite(each[0] + each[1])]
    ax.autoscale_view()
    to_points = 72 / ax.figure.figure.dpi
    gap, wide, tall = ("\n", 28, 19) if lines.categories else (" ", 50, 10)
    taken: list[tuple[float, float]] = []
    for x, y, spot, colour in sorted(lossy, key=lambda each: -each[2].lost_share)[:_MOST_LOSS_LABELS]:
        across, up = ax.transData.transform((x, y)) * to_points
        lift = 8
        while any(abs(across - other) < wide and abs(up + lift - height) < tall for other, height in taken):
            lift += 2
        taken.append((across, up + lift))
        text = f"{_cells.share(spot.lost_share)}{gap}lost"
        ax.annotate(
            text,
            (x, y),
            (0, lift),
            textcoords="offset points",
            ha="center",
            fontsize=7.5,
            color=colour,
            bbox=_canvas.BACKING,
        )


def set_x_axis(ax: Axes, lines: Lines) -> bool:
    """Returns whether it is logarithmic."""
    logarithmic = not lines.categories and _units.is_wide(spot.x for spot in lines.spots)
    if lines.categories:
        labels = [_canvas.literal(each, 28) for each in lines.categories]
        slanted = len(labels) * max(len(part) for each in labels for part in each.split("\n")) > 60
        ax.set_xticks(
            range(len(labels)),
            labels,
            rotation=35 * slanted,
            ha="right" if slanted else "center",
            rotation_mode="anchor",
        )
        ax.set_xlim(-0.6, len(labels) - 0.4)
    elif logarithmic:
        ax.set_xscale("log")
        _units.plain_log_ticks(ax.xaxis)
    elif not lines.x_is_offered_load and len(values := {spot.x for spot in lines.spots}) <= 8:
        ax.set_xticks(sorted(values), [f"{each:,.10g}" for each in sorted(values)])
    ax.set_xlabel(_canvas.literal(lines.x_title + ", log scale" * logarithmic))
    return logarithmic


def mark_keys(lines: Lines, *path: str) -> _canvas.Legend:
    """What each kind of mark that is in use means."""
    spots = [spot for spot in lines.spots if math.isfinite(spot.x)]
    absent = any((spot.failed or spot.samples) and math.isnan(spot.mean(*path)) for spot in spots)
    missed = {
        "lost requests" if objective["value_s"] is None else _select.METRIC_TITLES[objective["metric"]]: None
        for spot in spots
        for each in spot.samples
        for objective in each.get("slo", [])
        if not objective["met"]
    }
    keys = [
        (bool(missed), "o", f"hollow: misses an SLO ({' or '.join(missed)})"),
        (any(spot.overloaded for spot in spots), "^", "overloaded, so not joined"),
        (absent, "x", "no figure: could not run, or no request gave one"),
    ]
    return [
        (_canvas.key(marker=marker, markerfacecolor="white"), text) for used, marker, text in keys if used
    ]


def title_of(lines: Lines, figure: str) -> str:
    title = f"{_notes.capitalised(figure)} {'by' if lines.categories else 'against'} {lines.x_noun}"
    return _notes.titled(title, (line.workload for line in lines.lines))


def common_notes(lines: Lines) -> list[str]:
    workloads = [each for spot in lines.spots for each in spot.samples if "offered" in each]
    worst = max(spot.lost_share for spot in lines.spots)
    losses = _notes.capitalised(_notes.losses(workloads))
    losses += f", and up to {_cells.share(worst)} at one point." if worst else "."
    runs = (each.run for each in lines.points if each.run)
    unplaced = sum(len(spot.points) for spot in lines.spots if spot.samples and not math.isfinite(spot.x))
    empty = f"Not drawn, with too few requests after the warm-up to give a rate: {unplaced} of the points."
    return [
        losses if workloads else "",
        empty * bool(unplaced),
        failures_note(lines.points),
        _notes.basis(runs),
    ]


def replications_of(lines: Lines) -> int:
    return max(len(spot.points) for spot in lines.spots)


def replications_note(lines: Lines) -> str:
    return (
        f"A point is the mean of {replications_of(lines)} replications, and its band runs from the least to "
        "the greatest; it is marked if any of them is."
    )
