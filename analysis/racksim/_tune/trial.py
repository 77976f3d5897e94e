"""What the runs of one setting show together."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from racksim._summary import Json, is_in_doubt
from racksim._tune.limits import Limit, limits_of, loss_ratios_of
from racksim._tune.space import Settings


class Estimate(NamedTuple):
    """A mean over seeds, and Student's 95% interval on it. One seed gives NaN for the ends."""

    mean: float
    low: float
    high: float


def estimate_of(values: Sequence[float]) -> Estimate:
    mean = statistics.fmean(values) if values else math.nan
    if len(values) < 2 or not math.isfinite(mean):
        return Estimate(mean, math.nan, math.nan)
    from scipy.special import stdtrit  # SciPy is optional.

    margin = float(stdtrit(len(values) - 1, 0.975)) * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - margin, mean + margin)


def _next_may_exceed_one(ratios: Sequence[float]) -> bool:
    mean, _, high = estimate_of(ratios)
    return mean + (high - mean) * math.sqrt(len(ratios) + 1) > 1


@dataclass(frozen=True)
class Trial:
    """One setting on several seeds.

    Attributes:
        settings: The value at each path of the space. The baseline has none.
        scores: The figure that is maximised, on each seed.
        summaries: The summary of each seed's run.
        error: Why the scenario refused the setting, which then has no runs.
    """

    settings: Settings
    scores: list[float] = field(default_factory=list)
    summaries: list[Json] = field(default_factory=list, repr=False)
    error: str = ""

    @property
    def score(self) -> Estimate:
        return estimate_of(self.scores)

    @property
    def meets_slo(self) -> bool:
        """Whether every SLO is met, with no workload overloaded, on every seed."""
        return not self.error and not any(self.misses.values())

    @property
    def misses(self) -> dict[str, float]:
        """Each limit's worst miss over the seeds; 0 if it is always met."""
        return {each.name: each.miss for each in sorted(self._limits(), key=lambda each: each.miss)}

    @property
    def slo_ratio(self) -> float:
        """The worst value over its limit, of all objectives and seeds; NaN if there are none."""
        return max((each.ratio for each in self._limits()), default=math.nan)

    @property
    def binding(self) -> str:
        """The limit that is missed by most, or else is nearest."""
        worst = max(self._limits(), key=lambda each: (each.miss, each.ratio), default=None)
        return worst.name if worst else ""

    @property
    def marginal(self) -> bool:
        """Whether it meets the SLOs, but the 95% interval for one more run reaches past a limit."""
        return self.meets_slo and bool(self.at_risk)

    @property
    def at_risk(self) -> str:
        """The limit, on a time or on losses, that one more run may miss; empty if there is none."""
        times = [max((each.ratio for each in limits_of(run)), default=0) for run in self.summaries]
        if _next_may_exceed_one(times):
            return self.binding
        losses = [loss_ratios_of(run) for run in self.summaries]
        names = losses[0] if losses else {}
        return next((name for name in names if _next_may_exceed_one([run[name] for run in losses])), "")

    @property
    def in_doubt(self) -> bool:
        """Whether the model's error leaves room for the other verdict."""
        return is_in_doubt(each for run in self.summaries for each in run["workloads"].values())

    def _limits(self) -> list[Limit]:
        return [each for run in self.summaries for each in limits_of(run)]
