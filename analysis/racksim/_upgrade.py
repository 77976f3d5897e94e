"""Brings what an earlier racksim stored up to date, so that no other module knows of versions."""

import re
from collections.abc import Collection
from typing import Any

from racksim._summary import Json

_KIND_BY_FIELD = {
    "objective": "size",
    "remedies": "explain",
    "candidates": "compare",
    "load_factor": "capacity",
}
_BANDED_METRICS = ("latency_s", "ttft_s", "tpot_s", "itl_s")
_SESSION_FIGURES = ("mean", "p50", "p95", "p99", "p999", "max", "ci95", "band90")
_BANDED_FIGURES = ("mean", "p50", "p95", "p99")
_COST_FIGURES = (
    "usd_per_hour",
    "usd_per_million_input_tokens",
    "usd_per_million_output_tokens",
    "usd_per_million_total_tokens",
    "usd_per_million_requests",
)


def upgrade_scenario(scenario: str, version: str) -> str:
    """Before 0.3.0 every run was measured whole. A resolved `run` is a map on one line, or a block."""
    if not version.startswith(("0.1.", "0.2.")):
        return scenario
    if not re.search(r"^run:", scenario, flags=re.MULTILINE):  # A sweep that was stored as written.
        return scenario.rstrip("\n") + "\nrun: {measure: whole}\n"
    scenario = re.sub(r"^run: \{", "run: {measure: whole, ", scenario, flags=re.MULTILINE)
    return re.sub(r"^run:\n", "run:\n  measure: whole\n", scenario, flags=re.MULTILINE)


def upgrade_summary(summary: Json, tables: Collection[str]) -> None:
    """Goes by what is missing, since `merge` puts the points of earlier shards in a new summary."""
    if "kind" not in summary:
        kinds = (kind for field, kind in _KIND_BY_FIELD.items() if field in summary)
        summary["kind"] = next(kinds, "sweep" if "points" in tables else "run")
    points, candidates = summary.get("points", []), summary.get("candidates", [])
    for number, point in enumerate(points):
        point.setdefault("point", number)
    holders = [summary, summary.get("winner") or {}, *points, *candidates]
    for run in [summary, *(each["result"] for each in holders if "result" in each)]:
        if "simulated_s" in run:
            _upgrade_run(run)
    for candidate in candidates:
        if _add_baselines(candidate.get("differences", {}), candidates[0]["result"]):
            summary["baselines_of_first_seed"] = True


def _upgrade_run(run: Json) -> None:
    run.setdefault("kind", "run")
    run.setdefault("lead_in_s", 0.0)
    for name, source in run.get("traffic", {}).items():
        warned = (each.startswith(f"traffic.{name}: it sends faster") for each in run["warnings"])
        source.setdefault("overloaded", any(warned))
    for workload in run.get("workloads", {}).values():
        _add_empty_bands(workload)
        _add_gateway_fields(workload)
        workload.setdefault("input_tokens_per_s", None)
    for deployment in run.get("deployments", {}).values():
        hits = deployment.get("prefix_hit_share")
        deployment.setdefault("prefix_hits_by_tier", None if hits is None else {"hbm": None})
    if run.get("power"):
        run["power"]["mean_w_by_part"].setdefault("drives", 0.0)
        run["power"].setdefault("in_use_w", None)
        run["power"].setdefault("pue", 1.0)
    if run.get("cost"):
        _add_cost_fields(run["cost"])


def _add_cost_fields(cost: Json) -> None:
    """Prices were the user's own, and only the whole system and its output were counted."""
    unknown = dict.fromkeys(_COST_FIGURES)
    known = {name: cost[name] for name in ("usd_per_hour", "usd_per_million_requests")}
    known["usd_per_million_output_tokens"] = cost["usd_per_million_tokens"]
    cost.setdefault("in_use", unknown)
    cost.setdefault("whole_system", unknown | known)
    cost.setdefault("estimated", False)
    cost.setdefault("price_range", [1.0, 1.0])
    cost.setdefault("unpriced", None)


def _add_gateway_fields(workload: Json) -> None:
    """Nothing was deferred or judged by window, and conversations were not followed to their end."""
    workload.setdefault("deferred", 0)
    workload.setdefault("sessions", None)
    workload.setdefault("session_s", dict.fromkeys(_SESSION_FIGURES))
    for objective in workload.get("slo", []):
        objective.setdefault("windows", None)
        objective.setdefault("loss_ratio", None)


def _add_empty_bands(workload: Json) -> None:
    """Today's errors are not those of the model that made the file, so its figures get none."""
    for figures in filter(None, map(workload.get, _BANDED_METRICS)):
        figures.setdefault("band90", None if figures.get("mean") is None else dict.fromkeys(_BANDED_FIGURES))
    for objective in workload.get("slo", []):
        objective.setdefault("band90", None)
        objective.setdefault("in_doubt", False)


def _add_baselines(differences: Json, first: Any) -> bool:
    """0.1 kept no means, so the first candidate's run stands in. Returns whether any was missing."""
    if isinstance(differences.get("real"), bool):
        missing = "baseline" not in differences
        differences.setdefault("baseline", first or 0.0)
        return missing
    added = [_add_baselines(each, (first or {}).get(key)) for key, each in differences.items() if each]
    return any(added)
