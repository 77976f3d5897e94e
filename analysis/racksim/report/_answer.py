"""The result in a sentence, and the reasons to doubt it."""

from dataclasses import dataclass

from racksim import _cells
from racksim._result import Result
from racksim._summary import ONLY_IN_THE_TABLE, Json, band_of, is_in_doubt
from racksim.plot import _notes, _select, _sweep

_COSTS = {"devices": ("devices", ""), "watts": ("power_w", " W"), "dollars": ("usd_per_hour", " USD/h")}


@dataclass(frozen=True)
class Answer:
    sentence: str
    good: bool | None  # None if it is neither good news nor bad.
    cautions: list[str]


def answer_of(result: Result) -> Answer:
    summary, kind = result.summary, result.kind
    runs = [_select.run_of(result)]
    good = None
    if kind == "sweep" and "points" not in summary:
        sentence = f"There are no verdicts or plots here: {ONLY_IN_THE_TABLE}."
    elif kind == "sweep":
        runs = [each["result"] for each in summary["points"] if "result" in each]
        sentence = _of_sweep(runs, len(summary["points"]))
    elif kind == "compare":
        runs = [each["result"] for each in summary["candidates"]]
        sentence = _of_comparison(summary["candidates"])
    elif kind == "capacity":
        sentence = _of_capacity(summary)
    elif kind == "size":
        sentence, good = _of_size(result)
        if good:
            runs.append(summary["winner"]["result"])
            sentence += _doubt(runs[-1])
    else:
        sentence, good = _of_run(runs[0]) + _doubt(runs[0]), _meets(runs[0])
        if good and any(each.get("overloaded") for each in runs[0]["workloads"].values()):
            good = None
    cautions = [*_doubts(runs), *_cautions(runs), _notes.basis(runs), _sweep.scope_note(result, None)]
    if kind == "size" and good and summary["winner"].get("marginal"):
        cautions.insert(0, "The winner is marginal: another seed may miss.")
    if not any("deployments" in each for each in runs):
        cautions.append(
            "This file does not say whether its deployments are calibrated; the result of a run does."
        )
    if any(map(_in_doubt, runs)):
        good = None
    return Answer(sentence, good, [each for each in cautions if each])


def _in_doubt(run: Json) -> bool:
    return is_in_doubt(run.get("workloads", {}).values())


def _doubt(run: Json) -> str:
    other = "miss an SLO" if _meets(run) else "meet every SLO"
    return f" That is in doubt: a real system may well {other}." * _in_doubt(run)


def _doubts(runs: list[Json]) -> list[str]:
    """Names each objective whose limit is within the model's error."""
    workloads = [(name, each) for run in runs for name, each in run.get("workloads", {}).items()]
    alone = sum("workloads" in each for each in runs) == 1
    doubts = {
        f"{name}, {_select.METRIC_TITLES[each['metric']]} {_notes.objective_text(each)}"
        + f" (a real system may give {_cells.band(each['band90'])})" * alone: None
        for name, workload in workloads
        for each in workload.get("slo", [])
        if each["in_doubt"]
    }
    footings = {each.get("calibration") for run in runs for each in run.get("deployments", {}).values()}
    banded = any(band_of(each, "latency_s", "p50") for _, each in workloads)
    return [
        f"Within the model's error of the limit{' in some runs' * (not alone)}: "
        f"{_notes.first_few(list(doubts))}." * bool(doubts),
        "The result has no band for the model's error, so it cannot say whether a verdict is in doubt."
        * (
            bool(footings - {None, "given_times"})
            and not banded
            and any(each.get("slo") for _, each in workloads)
        ),
    ]


def _meets(run: Json) -> bool | None:
    verdicts = [
        each["slo_met"] for each in run.get("workloads", {}).values() if each.get("slo_met") is not None
    ]
    return all(verdicts) if verdicts else None


def _of_run(run: Json) -> str:
    missed = [name for name, each in run.get("workloads", {}).items() if each.get("slo_met") is False]
    if missed:
        return f"The SLO is missed for {', '.join(missed)}."
    return "Every SLO is met." if _meets(run) else "The result has no SLO verdict."


def _of_sweep(runs: list[Json], count: int) -> str:
    verdicts = [_meets(each) for each in runs]
    failed = f" {count - len(runs):,} could not run." * (len(runs) < count)
    if all(each is None for each in verdicts):
        return f"No point has an SLO verdict.{failed}"
    doubted = sum(map(_in_doubt, runs))
    doubt = f" The verdict is in doubt at {doubted:,}." * bool(doubted)
    return f"Every SLO is met at {verdicts.count(True):,} of {count:,} points.{doubt}{failed}"


def _of_comparison(candidates: list[Json]) -> str:
    clauses = [
        f"{word} by {', '.join(names)}"
        for verdict, word in ((True, "met"), (False, "missed"))
        if (names := [each["name"] for each in candidates if _meets(each["result"]) is verdict])
    ]
    if not clauses:
        return "No candidate has an SLO."
    doubted = [each["name"] for each in candidates if _in_doubt(each["result"])]
    doubt = f" That is in doubt for {', '.join(doubted)}." * bool(doubted)
    return f"On the first seed the SLO is {', and '.join(clauses)}.{doubt}"


def _of_capacity(summary: Json) -> str:
    if summary["rate_per_s"] is None:
        return "No load that was tried misses an SLO."
    if not summary["rate_per_s"]:
        return "No load that was tried meets every SLO."
    found = _cells.with_interval(summary["rate_per_s"], summary["ci95"]["rate_per_s"], _cells.rate)
    return f"Every SLO is met up to {found}."


def _of_size(result: Result) -> tuple[str, bool]:
    winners = result.layouts[result.layouts["winner"] == 1]
    if winners.empty:
        return "No layout that was simulated meets every SLO.", False
    best = winners.iloc[0]
    objective = result.summary["objective"]
    column, unit = _COSTS[objective]
    cost = f"{_cells.number(best[column])}{unit}"
    return (
        f"The fewest {objective} that meet every SLO: {cost}, as {best['layout']} on {best['system']}.",
        True,
    )


def _cautions(runs: list[Json]) -> list[str]:
    workloads = [(name, each) for run in runs for name, each in run.get("workloads", {}).items()]
    counted = [each for _, each in workloads if "completed" in each]
    overloaded = dict.fromkeys(name for name, each in workloads if each.get("overloaded"))
    warnings = {warning for run in runs for warning in run.get("warnings", [])}
    ranged = [each for run in runs for each in run.get("ranges", {}).get("workloads", {}).values()]
    return [
        f"{_notes.losses(counted)}; percentiles leave them out."
        if any(map(_select.lost_of, counted))
        else "",
        f"Overloaded{' in some runs' * (len(runs) > 1)}: {', '.join(overloaded)}." * bool(overloaded),
        "A verdict flips within the ranges of the catalog's estimates."
        * any(each.get("slo_verdict_holds") is False for each in ranged),
        f"See the {'warning' if len(warnings) == 1 else f'{len(warnings):,} warnings'} below."
        * bool(warnings),
    ]
