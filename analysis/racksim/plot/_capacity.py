"""The highest load within the SLO, as the system is and with each node lost."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from racksim import _cells
from racksim._result import Result
from racksim._summary import searches_of
from racksim.plot import _canvas, _notes, _palette, _select


def capacity(result: Result, *, ax: Axes | None = None) -> Figure:
    """The rate that each search of `capacity` found, with its interval and the limit that binds."""
    summary = _select.require(result, "capacity").summary
    searches = searches_of(summary)
    ax = _canvas.axes_for(ax, _canvas.rows_height([f"{each}\n" for each in searches]))
    rates = [_select.figure_of(each, "rate_per_s") for each in searches.values()]
    ax.barh(range(len(rates)), rates, 0.55, color=_palette.LINES[5])
    for row, search in enumerate(searches.values()):
        found = search["rate_per_s"]
        text = _cells.rate(found) if found else "no limit found" if found is None else "none"
        if interval := search["ci95"]["rate_per_s"]:
            ax.plot(interval, [row, row], color="black", marker="|", markersize=9, label="interval")
            text += f" [{', '.join(map(_cells.rate, interval))}]"
        _canvas.annotate_row(ax, row, text + f"\nbound by {search['binding']}" * bool(search["binding"]))
    _canvas.name_rows(ax, list(searches))
    ax.set_xlim(left=0)
    ax.set_xlabel("Capacity (requests/s)")
    count = summary["replications"]
    note = (
        f"The mean of {count} seeds, and its 95% interval, which covers no error of the models."
        if count > 1
        else "One seed, so there is no interval."
    )
    return _canvas.finish([ax], "The highest load that meets every SLO", [note, _notes.basis([summary])])
