"""What the display, the plots and the report all read from a summary."""

from typing import Any

Json = dict[str, Any]

ONLY_IN_THE_TABLE = (
    "the summary would have passed 2 GB, so the file has its points only in the table `points`"
)
ONE_SHARD = "This is one shard of a sweep, so points are missing."


def searches_of(capacity: Json) -> dict[str, Json]:
    return {"as it is": capacity} | {f"without {node}": each for node, each in capacity["without"].items()}


def verdict_on(change: Json, *, is_rate: bool) -> str:
    """Of a paired difference. More of a rate is better, and less of a time."""
    if not change["real"]:
        return "within noise" if any(change["ci95"]) else "the same"
    return "really better" if (change["mean"] > 0) == is_rate else "really worse"
