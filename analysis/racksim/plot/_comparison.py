"""The paired differences between the candidates of a comparison."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from racksim import _cells
from racksim._result import Result
from racksim._summary import Json, verdict_on
from racksim.plot import _canvas, _notes, _palette, _select
from racksim.plot._select import Names, PlotError

_STYLES = {
    "really better": (_palette.GOOD, "o"),
    "really worse": (_palette.BAD, "s"),
    "within noise": (_palette.MUTED, "D"),
    "the same": (_palette.MUTED, "|"),
}


@dataclass(frozen=True)
class Change:
    """Of one figure, from the first candidate to another."""

    candidate: str
    workload: str
    figure: str
    first: float  # The first candidate's mean.
    mean: float
    low: float
    high: float
    verdict: str

    def text(self, change: float) -> str:
        return ("-" if change < 0 else "+") + (_cells.rate if self.figure == "goodput" else _cells.seconds)(
            abs(change)
        )


def changes_of(summary: Json, percentile: str) -> list[Change]:
    changes = []
    for candidate in summary["candidates"][1:]:
        for owners in candidate.get("differences", {}).values():
            for name, figures in owners.items():
                for field, found in figures.items():
                    is_rate = field == "goodput_per_s"
                    change = found if is_rate else found.get(percentile)
                    if change is None:
                        continue
                    title = "goodput" if is_rate else f"{_select.METRIC_TITLES[field[:-2]]} {percentile}"
                    base, mean, (low, high) = change["baseline"], change["mean"], change["ci95"]
                    verdict = verdict_on(change, is_rate=is_rate)
                    changes.append(Change(candidate["name"], name, title, base, mean, low, high, verdict))
    return changes


def comparison(
    result: Result, *, workload: Names = None, percentile: str = "p99", ax: Axes | None = None
) -> Figure:
    """Each candidate's changes from the first, with their paired 95% intervals.

    Args:
        result: A comparison with two replications or more.
        workload: One name or several; by default all.
        percentile: `p50`, `p95` or `p99`.
        ax: Axes to draw on, in place of a new figure.
    """
    summary = _select.require(result, "compare").summary
    changes = changes_of(summary, _select.choose("paired percentile", percentile, ("p50", "p95", "p99")))
    if not changes:
        raise PlotError("the comparison has no paired differences; repeat it with --replications 2 or more")
    names = _select.choose_all("workload", workload, (each.workload for each in changes))
    changes = [each for each in changes if each.workload in names]
    labels = [
        f"{each.candidate}: {_notes.joined(each.workload * (len(names) > 1), each.figure)}"
        for each in changes
    ]

    ax = _canvas.axes_for(ax, _canvas.rows_height(labels) + 0.7)
    ax.axvline(0, color="black", linewidth=1)
    for row, each in enumerate(changes):
        colour, marker = _STYLES[each.verdict]
        if each.first > 0:
            ax.hlines(
                row, 100 * each.low / each.first, 100 * each.high / each.first, color=colour, linewidth=2
            )
            ax.plot(100 * each.mean / each.first, row, marker=marker, color=colour, label=labels[row])
        _canvas.annotate_row(
            ax, row, f"{each.text(each.mean)} [{each.text(each.low)}, {each.text(each.high)}]"
        )
        if row and each.candidate != changes[row - 1].candidate:
            ax.axhline(row - 0.5, color=_palette.FAINT, linewidth=1)
    _canvas.name_rows(ax, labels)
    used = [
        (text, *style) for text, style in _STYLES.items() if any(each.verdict == text for each in changes)
    ]
    _canvas.add_legend_above(
        ax, [(_canvas.key(color=colour, marker=marker), text) for text, colour, marker in used]
    )
    first = summary["candidates"][0]["name"]
    one_seed = summary.get("baselines_of_first_seed", False)
    base = f"the figure of {first} on the first seed" if one_seed else f"the mean of {first}"
    ax.set_xlabel(_canvas.literal(f"Mean change, as % of {base}", 60))
    runs = {each["name"]: each["result"] for each in summary["candidates"]}
    troubles = [
        f"{candidate}, {name}: {text}"
        for candidate, run in runs.items()
        for name, own in run["workloads"].items()
        if name in names and (text := _notes.troubles([own]))
    ]
    notes = [
        f"The mean change over {summary['replications']} seeds, each with the same requests for all, "
        "and its 95% interval, which leaves out the model's error.",
        "One seed's figure may be far from the mean, so quote the changes on the right, not the percentages."
        * one_seed,
        "A change from zero has no share, and no mark." * any(not each.first > 0 for each in changes),
        "Percentiles are of what completed, without the warm-up.",
        f"On the first seed, {_notes.first_few(troubles, 6) or 'every request completed'}.",
        _notes.basis(runs.values()),
    ]
    return _canvas.finish([ax], _notes.titled("Is the difference real?", names), notes)
