"""What the display, the plots and the report all read from a summary."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from racksim._result import Result

Json = dict[str, Any]

_KIND_BY_FIELD = {
    "objective": "size",
    "remedies": "explain",
    "candidates": "compare",
    "load_factor": "capacity",
}

ONLY_IN_THE_TABLE = (
    "the summary would have passed 2 GB, so the file has its points only in the table `points`"
)
ONE_SHARD = "This is one shard of a sweep, so points are missing."


def kind_of(result: "Result") -> str:
    """The command that made it."""
    otherwise = "sweep" if "points" in result.summary or "points" in result.tables else "run"
    return next((kind for field, kind in _KIND_BY_FIELD.items() if field in result.summary), otherwise)


def searches_of(capacity: Json) -> dict[str, Json]:
    return {"as it is": capacity} | {f"without {node}": each for node, each in capacity["without"].items()}


def verdict_on(change: Json, *, is_rate: bool) -> str:
    """Of a paired difference. More of a rate is better, and less of a time."""
    if not change["real"]:
        return "within noise" if any(change["ci95"]) else "the same"
    return "really better" if (change["mean"] > 0) == is_rate else "really worse"


def traffic_of(run: Json) -> dict[str, Json]:
    """Each source's figures, and whether it is `overloaded`, which only a warning tells."""

    def piles_up(name: str) -> bool:
        return any(each.startswith(f"traffic.{name}: it sends faster") for each in run.get("warnings", []))

    return {name: {"overloaded": piles_up(name)} | each for name, each in run.get("traffic", {}).items()}
