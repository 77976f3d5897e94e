"""Gives the simulator a file for each scenario, be it a path or a dict."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeGuard

from racksim._arguments import FilePath, json_text, path_word
from racksim._errors import InputError

Scenario = FilePath | Mapping[str, Any]


@dataclass(frozen=True)
class Candidates:
    scenarios: list[Scenario]
    names: list[str] | None  # None if all are paths, which the simulator names.


def candidates_of(given: Iterable[Scenario] | Mapping[str, Scenario]) -> Candidates:
    if _is_path(given):
        raise TypeError("compare takes a list of scenarios, or a dict from name to scenario")
    scenarios: list[Scenario] = list(given.values() if isinstance(given, Mapping) else given)
    if len(scenarios) < 2:
        raise InputError(f"compare needs two candidates or more, and has {len(scenarios)}")
    if isinstance(given, Mapping):
        return Candidates(scenarios, [str(name) for name in given])
    return Candidates(scenarios, None if all(map(_is_path, scenarios)) else _default_names(scenarios))


class ScenarioFiles:
    """The operands of one command. Those that are not yet files are written to a scratch folder."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.operands: list[str] = []
        self._names: dict[str, str] = {}

    @property
    def relative_to(self) -> Path | None:
        """The folder that paths within the operands start from, if not their own."""
        return Path.cwd() if self._names else None

    def add(self, given: Scenario | Candidates) -> None:
        if not isinstance(given, Candidates):
            given = Candidates([given], None if _is_path(given) else ["scenario"])
        for index, scenario in enumerate(given.scenarios):
            if given.names:
                self._write(given.names[index], scenario)
            elif _is_path(scenario):
                self.operands.append(path_word(scenario))

    def with_names(self, message: str) -> str:
        """The message without the scratch files and their lines, which the caller never saw."""
        for file, name in self._names.items():
            message = re.sub(re.escape(file) + r"(:\d+){0,2}", name.replace("\\", r"\\"), message)
        return message

    def _write(self, name: str, scenario: Scenario) -> None:
        # The simulator names a candidate after its file.
        if not name or "/" in name or not name.isprintable() or len(name.encode()) > 200:
            raise InputError(f"{name!r}: a candidate's name needs 1 to 200 bytes of plain text without '/'")
        if name in self._names.values():
            raise InputError(f"{name!r}: two candidates have this name")
        if _is_path(scenario):
            scenario = {"extends": path_word(scenario)}
        elif not isinstance(scenario, Mapping):
            raise TypeError(f"{name} must be a path or a dict, not {type(scenario).__name__}")
        file = self.scratch / str(len(self.operands)) / f"{name}.json"
        file.parent.mkdir()
        file.write_text(json_text(scenario, name), encoding="utf-8")
        self.operands.append(str(file))
        self._names[str(file)] = name


def _is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def _default_names(scenarios: list[Scenario]) -> list[str]:
    stems = [Path(each).stem if _is_path(each) else "" for each in scenarios]
    return [
        stem if stem and stems.count(stem) == 1 else f"candidate {number}"
        for number, stem in enumerate(stems, 1)
    ]
