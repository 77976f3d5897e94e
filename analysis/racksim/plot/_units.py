"""Units and ticks of axes, and the quantities that scenarios spell out."""

import math
import re
from collections.abc import Iterable

from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

_TIMES = {"ps": 1e-12, "ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3}
_TIMES |= {"s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0}
_PREFIXES = {"": 1.0, "K": 1e3} | {name: 1e3**power for power, name in enumerate("kMGTPE", 1)}
_PREFIXES |= {f"{name}i": 1024.0**power for power, name in enumerate("KMGTPE", 1)}
_STEMS = {"B": ("B", 1), "B/s": ("B/s", 1), "b/s": ("B/s", 1 / 8), "Hz": ("/s", 1)}
_STEMS |= {name: (name, 1) for name in ("W", "FLOP/s", "m")}
# Each unit's dimension and size.
_UNITS = {
    prefix + stem: (dimension, times * size)
    for prefix, times in _PREFIXES.items()
    for stem, (dimension, size) in _STEMS.items()
}
_UNITS |= {name: ("s", size) for name, size in _TIMES.items()}
_UNITS |= {f"/{name}": ("/s", 1 / size) for name, size in _TIMES.items()}
_UNITS |= {"": ("", 1), "%": ("", 0.01)}
_QUANTITY = re.compile(r"([+-]?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?) *([^\d\s.,]\S*)?")


def in_one_unit(texts: Iterable[str]) -> tuple[list[float], str] | None:
    """Quantities such as `500 ms` and `2 s` in the unit of the first, or None unless all are of one kind."""
    found = [_QUANTITY.fullmatch(text.strip("\"' ")) for text in texts]
    pairs = [(float(each[1].replace("_", "")), each[2] or "") for each in found if each]
    if not pairs or len(pairs) < len(found):
        return None
    sizes = [_UNITS.get(unit, (unit, 1.0)) for _, unit in pairs]
    if len({dimension for dimension, _ in sizes}) > 1:
        return None
    values = [number * size / sizes[0][1] for (number, _), (_, size) in zip(pairs, sizes, strict=True)]
    return values, pairs[0][1]


def time_unit(seconds: Iterable[float]) -> tuple[float, str]:
    """What to multiply these times by, and the unit that gives."""
    largest = max((abs(each) for each in seconds if math.isfinite(each)), default=0)
    if largest >= 1.5 or largest == 0:
        return 1, "s"
    return (1e3, "ms") if largest >= 1e-3 else (1e6, "\u00b5s")


def is_wide(values: Iterable[float], ratio: float = 30) -> bool:
    """Whether a linear axis would crush the smaller values, and a logarithmic one can hold them all."""
    finite = [each for each in values if math.isfinite(each)]
    return bool(finite and min(finite) > 0 and max(finite) > ratio * min(finite))


def plain_log_ticks(axis: Axis) -> None:
    """1, 2, 5, 10 rather than powers of ten. Call it once the data are drawn."""
    low, high = axis.get_view_interval()
    decades = math.log10(high / low)
    steps = (1, 1.5, 2, 3, 5, 7) if decades < 1.3 else (1, 2, 5) if decades < 3.2 else (1,)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def fraction_of(percentile: str) -> float:
    """`p50` is 0.5 and `p999` is 0.999."""
    return int(percentile[1:]) / 10.0 ** max(2, len(percentile) - 1)


def percentile_title(percentile: str) -> str:
    return f"p{100 * fraction_of(percentile):g}"
