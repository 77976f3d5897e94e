"""A system's nodes and links as they are drawn: which stand for which, and where."""

import re
from collections import Counter

import numpy as np
import pandas as pd

_MOST_SPINES = 16
_LEAST_GAP = 0.6  # Of the distance between a row's nodes, were they spread evenly.


def merged(nodes: pd.DataFrame, wiring: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One node for each group of each copy, such as its accelerators, and the busiest link between groups."""
    stems = nodes["node"].map(lambda name: re.sub(r"\d+$", "", name))
    # Of the switches that belong to no copy, each leaf stays itself, and so do a few spines.
    copies = nodes["node"][nodes["copy"] >= 0]
    leaves = {*wiring["to"][wiring["from"].isin(copies)], *wiring["from"][wiring["to"].isin(copies)]}
    few = stems.map(stems.value_counts()) <= _MOST_SPINES
    stems = stems.mask((nodes["copy"] < 0) & (few | nodes["node"].isin(leaves)), nodes["node"])
    groups = nodes.groupby([nodes["copy"], nodes["kind"], stems], sort=False)["node"]
    first, last = groups.transform("first"), groups.transform("last")
    names = first.where(first == last, first + ".." + last.str.extract(r"(\d*)$")[0])
    name_of = dict(zip(nodes["node"], names, strict=True))
    links = wiring.assign(**{end: wiring[end].map(name_of) for end in ("from", "to")})
    links = links.sort_values("utilisation", ascending=False)
    ends = pd.DataFrame(np.sort(links[["from", "to"]].to_numpy(), axis=1), index=links.index)
    return nodes.assign(node=names).drop_duplicates("node"), links[~ends.duplicated()]


def places_of(nodes: pd.DataFrame, wiring: pd.DataFrame) -> dict[str, tuple[float, int]]:
    """Each node's x, from 0 to 1, and its row. Accelerators are row 0, under their fabric and over hosts."""
    neighbours: dict[str, list[tuple[str, str]]] = {name: [] for name in nodes["node"]}
    for one, other, tier in wiring[["from", "to", "tier"]].itertuples(index=False, name=None):
        neighbours[one].append((other, tier))
        neighbours[other].append((one, tier))
    rows = _rows(dict(zip(nodes["node"], nodes["kind"], strict=True)), neighbours)
    # Rows that nothing is in are closed up.
    order = sorted(set(rows.values()) | {0})
    rows = {name: order.index(row) - order.index(0) for name, row in rows.items()}

    across: dict[str, float] = {}
    for row in sorted(set(rows.values()), key=abs):
        names = [name for name in neighbours if rows[name] == row]
        anchors = [[across[other] for other, _ in neighbours[name] if other in across] for name in names]
        xs = np.array([np.mean(each) if each else 0.5 for each in anchors])
        if row == 0 or (np.diff(np.sort(xs)) < _LEAST_GAP / len(names)).any():
            xs[np.argsort(xs.round(9), kind="stable")] = (np.arange(len(names)) + 0.5) / len(names)
        across |= dict(zip(names, xs.tolist(), strict=True))

    # A link that passes a row must not seem to end there.
    step = 0.3 / max(Counter(rows.values()).values())
    shifted = set()
    for name, others in neighbours.items():
        for other, _ in others:
            if rows[other] - rows[name] > 1 and abs(across[name] - across[other]) < step:
                between = (each for each, _ in others if rows[name] < rows[each] < rows[other])
                shifted |= {each for each in between if abs(across[each] - across[name]) < step}
    return {name: (across[name] + step * (name in shifted), rows[name]) for name in neighbours}


def _rows(kinds: dict[str, str], neighbours: dict[str, list[tuple[str, str]]]) -> dict[str, int]:
    rows = {name: 0 for name, kind in kinds.items() if kind == "accelerator"}
    rows |= {name: -1 for name, kind in kinds.items() if kind == "host"}
    reached = list(rows)
    for name in reached:
        for other, tier in neighbours[name]:
            if other in rows:
                continue
            if rows[name] == 0:
                rows[other] = {"scale_up": 1, "scale_out": 2}.get(tier, -1)
                if rows[other] == -1:  # A switch on the way to the hosts stands above them.
                    rows |= {
                        each: -2
                        for each, kind in kinds.items()
                        if kind == "host" and kinds[other] == "switch"
                    }
            else:
                rows[other] = rows[name] + (1 if rows[name] > 0 else -1)
            reached.append(other)
    lowest = min(rows.values(), default=1)
    return {name: rows.get(name, lowest - 1) for name in kinds}
