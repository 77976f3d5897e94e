"""Figures as a reader wants them. A missing one is an empty string."""

import math
from collections.abc import Callable, Sequence

Figure = float | None


def number(value: Figure) -> str:
    """Three significant digits, or the whole number from 1,000 on."""
    if value is None or math.isnan(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"


def seconds(value: Figure) -> str:
    if value is None or math.isnan(value):
        return ""
    units = (("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9))
    unit, scale = next((each for each in units if abs(value) >= 0.9995 * each[1]), units[0])
    return f"{number(value / scale)} {unit}"


def rate(value: Figure) -> str:
    return number(value) and f"{number(value)}/s"


def share(value: Figure) -> str:
    return "" if value is None or math.isnan(value) else f"{number(100 * value)}%"


def interval(ends: Sequence[Figure] | None, show: Callable[[Figure], str]) -> str:
    return f"[{show(ends[0])}, {show(ends[1])}]" if ends and show(ends[0]) else ""


def with_interval(value: Figure, ends: Sequence[Figure] | None, show: Callable[[Figure], str]) -> str:
    return f"{show(value)} {interval(ends, show)}".strip()


def band(ends: Sequence[Figure] | None) -> str:
    """The model's error, without the brackets that mark a sampling interval."""
    return f"{seconds(ends[0])} to {seconds(ends[1])}" if ends else ""


def verdict(met: bool | None, *, in_doubt: bool = False) -> str:
    return "" if met is None else ("met" if met else "MISSED") + " (in doubt)" * in_doubt
