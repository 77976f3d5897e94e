"""Puts a tuning's findings into words."""

import math
from collections import Counter

from racksim._cells import number, share, verdict
from racksim._display import Section
from racksim._tune.findings import Findings
from racksim._tune.space import text_of_value
from racksim._tune.trial import Estimate, Trial

NO_WINNER = "No setting that was tried meets every SLO"


def overview_of(found: Findings) -> list[Section]:
    answer = found.winner or found.nearest_miss
    assert answer is not None
    name = "best" if found.winner else "nearest miss"
    settings = [[path, text_of_value(value)] for path, value in answer.settings.items()]
    heading = [found.objective, "SLO", "worst value / limit", "bound by"]
    finalists = [
        [
            f"{number}{', best' * (number == found.winning_trial)}",
            *map(text_of_value, each.settings.values()),
            *_cells(each),
        ]
        for number, each in found.confirmed.items()
    ]
    footings = [
        f"{title} on {each['device']}: {each['calibration']} ({each['calibration_reason']})"
        for run in answer.summaries[:1]
        for title, each in run["deployments"].items()
        if each["calibration"] != "given_times"
    ]
    refusals = Counter(each.error for each in found.searched if each.error)
    return [
        Section("racksim tune", lines=[f"{tally_of(found)} Brackets hold 95% intervals."]),
        Section(
            "The best setting" if found.winner else f"{NO_WINNER}; the nearest miss",
            [["path", "value"], *settings],
        ),
        Section(
            "Against the scenario as it is",
            [["", *heading], [name, *_cells(answer)], ["as it is", *_cells(found.baseline)]],
            remarks_on(found),
        ),
        Section("Finalists, on the fresh seeds", [["trial", *found.space, *heading], *finalists]),
        Section("Refused settings", lines=[f"{count} x {error}" for error, count in refusals.most_common()]),
        Section("Deployments", lines=footings),
        Section(f"Warnings of the {name}", lines=simulator_warnings(answer)),
    ]


def tally_of(found: Findings) -> str:
    met = sum(each.meets_slo for each in found.searched)
    refused = sum(bool(each.error) for each in found.searched)
    held = sum(each.meets_slo for each in found.confirmed.values())
    return (
        f"Of {len(found.searched):,} trials on {_seeds(found.search_seeds)}, {met:,} met every SLO"
        + f" and {refused:,} could not run" * bool(refused)
        + f"; {held} of the best {len(found.confirmed)} did so again on fresh {_seeds(found.fresh_seeds)}"
        * bool(found.confirmed)
        + "."
    )


def remarks_on(found: Findings) -> list[str]:
    winner, gain = found.winner, found.gain
    if winner is None or gain is None:
        return []
    remarks = []
    if math.isfinite(gain.mean):
        effect = "really better" if gain.low > 0 else "really worse" if gain.high < 0 else "within noise"
        change = f"{'+' * (gain.mean > 0)}{estimate_text(gain)}, {effect}"
        remarks.append(f"Change from the scenario as it is: {change if any(gain) else 'none'}.")
    if not winner.binding:
        remarks.append("The scenario has no SLO, so only overload rules a setting out.")
    if winner.in_doubt:
        remarks.append("The model's error reaches past a limit, so a real system may miss it.")
    return remarks + _cautions(found, winner, gain)


def warnings_of(found: Findings) -> list[str]:
    """What a script that reads only `best` must still be told."""
    refused = [each.error for each in found.searched if each.error]
    warnings = [
        f"The scenario refused {len(refused):,} of {len(found.searched):,} settings, such as: {error}"
        for error in refused[:1]
    ]
    if found.winner is None or found.gain is None:
        return [*warnings, f"{NO_WINNER}; see nearest_miss."]
    return warnings + _cautions(found, found.winner, found.gain) + simulator_warnings(found.winner)


def simulator_warnings(trial: Trial) -> list[str]:
    return list(dict.fromkeys(warning for run in trial.summaries for warning in run["warnings"]))


def estimate_text(estimate: Estimate) -> str:
    """With the digits that tell the interval's ends from the mean."""
    mean, low, high = estimate
    if not high > low:
        return number(mean)
    places = min(9, max(0, 1 - math.floor(math.log10((high - low) / 2))))
    return f"{mean:,.{places}f} [{low:,.{places}f}, {high:,.{places}f}]"


def _cautions(found: Findings, winner: Trial, gain: Estimate) -> list[str]:
    cautions = []
    if winner.marginal:
        cautions.append(f"The best setting is marginal: another seed may miss {winner.at_risk}.")
    if found.baseline.meets_slo and gain.high < 0:
        cautions.append("The scenario as it is meets the SLOs and beats every finalist; keep it.")
    return cautions


def _cells(trial: Trial) -> list[str]:
    if trial.error:
        return ["", "refused", "", trial.error]
    ratio = "unbounded" if math.isinf(trial.slo_ratio) else share(trial.slo_ratio)
    state = verdict(trial.meets_slo, in_doubt=trial.in_doubt) if trial.binding else ""
    return [estimate_text(trial.score), state, ratio, trial.binding]


def _seeds(seeds: range) -> str:
    return f"seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"
