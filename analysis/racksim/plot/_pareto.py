"""The layouts that `size` simulated: what each takes, against how near it comes to the SLO."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from racksim._result import Result
from racksim.plot import _canvas, _cells, _palette, _select, _units

# Each objective's column, and its axis.
_COSTS = {
    "devices": ("devices", "Accelerators"),
    "watts": ("power_w", "Power (W)"),
    "dollars": ("usd_per_hour", "Cost (USD/h)"),
}
_MOST_NAMED = 10


def pareto(result: Result, *, ax: Axes | None = None) -> Figure:
    """Each simulated layout's devices, watts or dollars against its worst SLO ratio, and their front."""
    objective = _select.require(result, "size").summary["objective"]
    column, title = _COSTS[objective]
    every = _select.table_of(result, "layouts")
    layouts = every[every[column].notna()].assign(x=every[column])
    bounded = np.isfinite(layouts["slo_ratio"])
    front = layouts[bounded & (layouts["on_front"] == 1)].sort_values(["x", "slo_ratio"])
    winner = layouts[layouts["winner"] == 1]
    listed = _nearest_the_limit(pd.concat([front, winner[~winner.index.isin(front.index)]]))
    several = layouts["system"].nunique() > 1
    labels = [
        f"{number}{', the winner' * int(each['winner'])}: {each['layout']}{f' on {each.system}' * several}"
        for number, (_, each) in enumerate(listed.iterrows(), 1)
    ]
    ax = _canvas.axes_for(ax, _canvas.legend_height([*labels, *"12345"]))

    legend: _canvas.Legend = []
    meets = layouts["meets_slo"] == 1
    for rows, label, colour, face in (
        (layouts[bounded & meets], "meets the SLO", _palette.GOOD, _palette.GOOD),
        (layouts[bounded & ~meets], "misses it, or is overloaded", _palette.BAD, "white"),
    ):
        if len(rows):
            dots = ax.scatter(
                rows["x"], rows["slo_ratio"], 26, face, edgecolors=colour, zorder=3, label=label
            )
            legend.append((dots, label))
    if not bounded.all():
        xs = layouts["x"][~bounded]
        top = ax.get_xaxis_transform()
        (marks,) = ax.plot(
            xs, np.ones(len(xs)), "x", color=_palette.BAD, transform=top, clip_on=False, label="unbounded"
        )
        legend.append((marks, f"unbounded ({len(xs):,})"))
    (steps,) = ax.step(
        front["x"], front["slo_ratio"], where="post", color=_palette.INK, linewidth=1, label="front"
    )
    legend.append((steps, "Pareto front"))
    legend.append((ax.axhline(1, color=_palette.INK, linestyle="--", linewidth=1.2, label="SLO"), "SLO"))
    star = ax.scatter(
        winner["x"],
        winner["slo_ratio"],
        240,
        "#F0E442",
        marker="*",
        edgecolors="black",
        zorder=4,
        label="winner",
    )
    for number, (_, each) in enumerate(listed.iterrows(), 1):
        place = each["x"], each["slo_ratio"]
        ax.annotate(
            str(number), place, (-6, -6), textcoords="offset points", ha="right", va="top", fontsize=9
        )
        legend.append((star if each["winner"] else _canvas.key(), labels[number - 1]))

    ax.set_yscale("log")
    ax.margins(0.08)
    ratios = [*layouts["slo_ratio"][bounded & (layouts["slo_ratio"] > 0)], 1]
    ax.set_ylim(min(ratios) / 1.5, max(ratios) * 1.5)
    _units.plain_log_ticks(ax.yaxis)
    if objective == "devices":
        ax.locator_params(axis="x", integer=True)
    ax.set_xlabel(title)
    ax.set_ylabel("Worst percentile \u00f7 its SLO limit (log scale)")
    _canvas.add_legend(ax, legend)
    notes = [
        "No layout meets the SLO." * winner.empty,
        *(
            f"The winner is at {_cells.share(ratio)} of its limit for {binding}."
            for ratio, binding in winner[["slo_ratio", "binding"]].to_numpy()
        ),
        f"Each mark is one of {len(every):,} simulated layouts.",
        "A ratio near 1 can fall on the other side with another seed.",
        f"{len(every) - len(layouts):,} have no figure for {objective} and are not drawn."
        * (len(layouts) < len(every)),
    ]
    return _canvas.finish([ax], f"The fewest {objective} that meet every SLO", notes)


def _nearest_the_limit(front: pd.DataFrame) -> pd.DataFrame:
    """Those that the legend has room to name, with the winner among them."""
    distance = np.log(front["slo_ratio"].clip(lower=1e-9)).abs().where(front["winner"] == 0, -1)
    return front[front.index.isin(distance.nsmallest(_MOST_NAMED).index)].sort_values("x")
