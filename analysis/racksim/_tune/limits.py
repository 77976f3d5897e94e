"""How far a run is from each of its SLOs, and from overload."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from racksim._summary import Json


@dataclass(frozen=True)
class Limit:
    """One objective of a workload, or its overload, in one run.

    Attributes:
        name: Such as `users.ttft.p99` or `users.overloaded`.
        ratio: The value over the limit. Infinite in overload, or if too many requests are lost.
        miss: 0 if it is met, and up to 1 as the ratio grows. Where that is infinite it is 1 plus the
            share of the load that is not served, so that the sampler still sees which way is better.
    """

    name: str
    ratio: float
    miss: float


def limits_of(run: Json) -> Iterator[Limit]:
    for name, workload in run["workloads"].items():
        if workload["overloaded"]:
            served = _share(workload["throughput_per_s"], workload["offered_per_s"])
            yield Limit(f"{name}.overloaded", math.inf, 2 - served)
            continue
        for each in workload["slo"] or []:
            ratio = (each["value_s"] or 0) / each["limit_s"]
            title = f"{name}.{each['metric']}.{each['percentile']}"
            if each["met"]:
                yield Limit(title, ratio, 0)
            elif ratio > 1:
                yield Limit(title, ratio, 1 - 1 / ratio)
            else:
                why = "lost" if workload["offered"] else "no_requests"
                yield Limit(f"{name}.{why}", math.inf, 2 - _share(workload["completed"], workload["offered"]))


def loss_ratios_of(run: Json) -> dict[str, float]:
    """Each workload's requests that did not complete, over the most that its SLO can bear."""
    return {
        f"{name}.lost": max(each["loss_ratio"] or 0 for each in workload["slo"])
        for name, workload in run["workloads"].items()
        if workload["slo"]
    }


def _share(part: float | None, whole: float | None) -> float:
    return min(1, part / whole) if part and whole else 0
