"""The contents of a result file."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A run or a sweep. Each table is also an attribute, such as `requests`, `flows` or `points`.

    Attributes:
        format: The number of the file's format.
        version: The version of racksim that wrote the file.
        seed: The seed of the run.
        scenario: The resolved scenario, as YAML text.
        summary: What the command prints with `--json`.
        tables: The tables by name. `table.attrs["units"]` maps each column to its unit.
    """

    format: int
    version: str
    seed: int
    scenario: str
    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]

    def __getattr__(self, name: str) -> pd.DataFrame:
        # Copying and unpickling look attributes up before any field is set.
        tables: dict[str, pd.DataFrame] = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"no table '{name}'; the result has {', '.join(tables) or 'none'}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}: {len(table):,}" for name, table in self.tables.items())
        return f"<racksim.Result of seed {self.seed}; {f'rows in {sizes}' if sizes else 'no tables'}>"
