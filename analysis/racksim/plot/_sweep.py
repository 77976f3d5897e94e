"""A sweep's points, and the lines that they form against one parameter."""

import json
import math
import statistics
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from racksim._result import Result
from racksim._summary import ONE_SHARD, ONLY_IN_THE_TABLE, Json, kind_of, traffic_of
from racksim.plot import _notes, _select, _units
from racksim.plot._select import PlotError

Where = Mapping[str, object] | None
_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)

CASE = "case"
_LOAD_KEYS = ("rate", "speedup", "clients")


@dataclass(frozen=True)
class Point:
    number: int
    replication: int
    settings: dict[str, str]  # The case and each changed path, as written; empty where it is not changed.
    run: Json | None
    error: str


@dataclass(frozen=True)
class Spot:
    """One workload at one setting: all its replications."""

    x: float
    points: list[Point]
    samples: list[Json]  # Its summary in each replication that ran.

    def values(self, *path: str) -> list[float]:
        return [_select.figure_of(each, *path) for each in self.samples]

    def mean(self, *path: str) -> float:
        """NaN if any replication lacks the figure, since the mean of the others would flatter."""
        return statistics.fmean(self.values(*path)) if len(self.samples) == len(self.points) else math.nan

    @property
    def failed(self) -> bool:
        return any(each.run is None for each in self.points)

    @property
    def overloaded(self) -> bool:
        return any(each.get("overloaded") for each in self.samples)

    @property
    def misses_slo(self) -> bool:
        return any(each.get("slo_met") is False for each in self.samples)

    @property
    def lost_share(self) -> float:
        offered = sum(each.get("offered", 0) for each in self.samples)
        return sum(map(_select.lost_of, self.samples)) / offered if offered else 0


@dataclass(frozen=True)
class Line:
    name: str
    workload: str
    spots: list[Spot]  # In order of x.


@dataclass(frozen=True)
class Lines:
    lines: list[Line]
    points: list[Point]
    x_path: str
    x_title: str
    x_noun: str
    categories: list[str]  # Empty if x is a quantity; otherwise a spot's x is an index into this.
    x_is_offered_load: bool

    @property
    def spots(self) -> list[Spot]:
        return [spot for line in self.lines for spot in line.spots]


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def points_of(result: Result, where: Where = None) -> list[Point]:
    table = _select.table_of(result, "points")
    if "points" not in result.summary:
        raise PlotError(f"{ONLY_IN_THE_TABLE}; plot that with pandas, or sweep fewer points")
    columns = list(table.columns)
    paths = [CASE, *columns[columns.index("replication") + 1 : columns.index("error")]]
    points = [
        Point(
            number=int(number),
            replication=each["replication"],
            settings=dict(zip(paths, map(_written, values), strict=True)),
            run=each.get("result"),
            error=each.get("error", ""),
        )
        for each, (number, *values) in zip(
            result.summary["points"], table[["point", *paths]].itertuples(index=False, name=None), strict=True
        )
    ]
    if not points:
        raise PlotError("the sweep has no points")
    for name, value in (where or {}).items():
        path = _path(name, points)
        wanted = _wanted(value)
        _select.choose_all(f"value of {name}", wanted, (each.settings[path] for each in points))
        points = [each for each in points if each.settings[path] in wanted]
    return points


def refuse_where(result: Result, where: Where) -> None:
    """For a result that is not a sweep."""
    if where is not None:
        raise PlotError(f"where= chooses among a sweep's points, and this is a result of {kind_of(result)}")


def axes_of(points: Sequence[Point]) -> list[str]:
    """The paths that vary within a case. The others follow from the case, whose name stands for them."""
    cases = grouped(points, lambda each: each.settings[CASE]).values()
    return [
        path
        for path in points[0].settings
        if any(each.settings[path] != case[0].settings[path] for case in cases for each in case)
    ]


def short_name(path: str, paths: Iterable[str]) -> str:
    """The last part of a path, or as much more as tells it from the others."""
    parts = path.split(".")
    others = [f".{each}" for each in paths if each != path]
    endings = (".".join(parts[-count:]) for count in range(1, len(parts)))
    return next((end for end in endings if not any(each.endswith(f".{end}") for each in others)), path)


def name_of(point: Point, paths: Iterable[str]) -> str:
    """By its case and these paths."""
    return _notes.joined(
        *(
            point.settings[CASE]
            if path == CASE
            else f"{short_name(path, point.settings)} = {point.settings[path]}"
            for path in paths
        )
    )


def failures_note(points: Sequence[Point]) -> str:
    failed = [each for each in points if each.run is None]
    if not failed:
        return ""
    paths = [CASE, *axes_of(points)]
    names = list(dict.fromkeys(name_of(each, paths) for each in failed))
    return f"{len(failed):,} of {len(points):,} points could not run: {_notes.first_few(names)}."


def scope_note(result: Result, where: Where) -> str:
    """Which points are not in the picture."""
    chosen = [f"{name} = {' or '.join(_wanted(value))}" for name, value in (where or {}).items()]
    only = f"Only the points with {' and '.join(chosen)}. " * bool(chosen)
    return (only + ONE_SHARD * ("shard" in result.tables)).strip()


def owner_of(run: Json | None, name: str) -> Json | None:
    """The summary of a workload, or else of a source of traffic."""
    found: Json | None = run and (run["workloads"].get(name) or traffic_of(run).get(name))
    return found


def lacks(points: Sequence[Point], name: str) -> bool:
    """Whether these points ran without this workload, as when only another case adds it."""
    return any(each.run for each in points) and not any(owner_of(each.run, name) for each in points)


def lines_of(points: list[Point], names: Sequence[str], x: str | None) -> Lines:
    """A line for each workload, case and combination of the parameters other than `x`."""
    axes = axes_of(points)
    path = _default_x(points, axes, names[0]) if x is None else _path(x, points)
    texts = list(dict.fromkeys(each.settings[path] for each in points))
    quantities = None if path == CASE else _units.in_one_unit(texts)
    places = dict(zip(texts, quantities[0] if quantities else range(len(texts)), strict=True))
    title = path + (f" ({quantities[1]})" if quantities and quantities[1] else "")

    own_rates = [f"workloads.{names[0]}.arrivals.{key}" for key in ("rate", "speedup")]
    measured = x is None and len(names) == 1 and path in own_rates and quantities is not None
    if measured:
        title = "Offered load (requests/s)"
    others = [each for each in [CASE, *axes] if each != path]

    lines = []
    for name in names:
        for members in grouped(points, lambda each: tuple(each.settings[key] for key in others)).values():
            if lacks(members, name):
                continue
            spots = []
            for text, copies in grouped(members, lambda each: each.settings[path]).items():
                samples = [own for each in copies if (own := owner_of(each.run, name))]
                place = places[text]
                if measured:
                    # A point that could not run is placed where the same setting ran.
                    alike = (each for each in points if each.settings[path] == text)
                    place = _offered(copies if samples else alike, name)
                spots.append((places[text], Spot(place, copies, samples)))
            label = _notes.joined(name if len(names) > 1 else "", name_of(members[0], others)) or name
            lines.append(Line(label, name, [spot for _, spot in sorted(spots, key=lambda each: each[0])]))
    categories = [] if quantities else [each or "unchanged" for each in texts]
    noun = "offered load" if measured else short_name(path, points[0].settings)
    return Lines(lines, points, path, title, noun, categories, measured)


def _offered(points: Iterable[Point], name: str) -> float:
    rates = [_select.figure_of(owner_of(each.run, name), "offered_per_s") for each in points]
    known = [each for each in rates if math.isfinite(each)]
    return statistics.fmean(known) if known else math.nan


def _default_x(points: list[Point], axes: list[str], workload: str) -> str:
    """This workload's load or another's, or else the parameter with the most values, or else the case."""

    def rank(path: str) -> tuple[bool, bool, bool, int]:
        values = {each.settings[path] for each in points}
        is_load = path.startswith("workloads.") and path.endswith(
            tuple(f".arrivals.{key}" for key in _LOAD_KEYS)
        )
        is_own = is_load and path.startswith(f"workloads.{workload}.")
        return is_own, is_load, _units.in_one_unit(values) is not None, len(values)

    paths = list(points[0].settings)
    has_cases = any(each.settings[CASE] for each in points)
    return max(axes or ([CASE] if has_cases else paths[1:]) or [CASE], key=rank)


def _path(name: str, points: Sequence[Point]) -> str:
    """A parameter's whole path, from that or from an ending that is its alone."""
    paths = [path for path in points[0].settings if any(each.settings[path] for each in points)]
    endings = [path for path in paths if path.endswith(f".{name}")]
    return endings[0] if name not in paths and len(endings) == 1 else _select.choose("parameter", name, paths)


def _wanted(value: object) -> list[str]:
    if isinstance(value, Collection) and not isinstance(value, str | Mapping):
        return [_written(each) for each in value]
    return [_written(value)]


def _written(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.15g}"
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_written(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return str(value)
