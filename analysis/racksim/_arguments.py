"""Turns Python values into the words of a command line."""

import json
import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np

from racksim._errors import InputError

FilePath = str | os.PathLike[str]
Overrides = Mapping[str, Any]
Counts = int | Iterable[int] | None


def path_word(path: FilePath) -> str:
    word = os.path.expanduser(path)  # noqa: PTH111 - Path would turn "" into ".", and drop a final slash.
    return f"./{word}" if word.startswith("-") else word


def json_text(value: object, where: str) -> str:
    """JSON, which the simulator reads as YAML. `where` is the value's dotted path, for messages."""
    return json.dumps(_plain(value, where), ensure_ascii=False)


def _plain(value: object, where: str) -> object:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, np.floating):
        return float(str(value))  # So that a float32's 0.1 stays 0.1.
    if isinstance(value, np.integer | np.bool_) and not isinstance(value, np.timedelta64):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return str(Path(value).expanduser())
    if isinstance(value, Mapping):
        return {str(key): _plain(item, f"{where}.{key}") for key, item in value.items()}
    # A set's order changes from one process to the next, and the order of the points would with it.
    unordered = isinstance(value, Set) and not isinstance(value, type({}.keys()))
    if isinstance(value, Iterable) and not isinstance(value, bytes) and not unordered:
        return [_plain(item, f"{where}.{index}") for index, item in enumerate(value)]
    raise InputError(
        f"{where}: a value of type {type(value).__name__} cannot go in a scenario; "
        "give text such as '5 ms', a number, a path, None, a list or a dict"
    )


def change_words(option: str, changes: Overrides | None, argument: str) -> list[str]:
    """`--set` or `--vary` for each dotted path. `argument` is the name that the caller knows them by."""
    if changes is None:
        return []
    if not isinstance(changes, Mapping):
        raise TypeError(f"{argument} must be a dict by dotted path, not {type(changes).__name__}")
    for path in changes:
        if not isinstance(path, str) or "=" in path:
            raise InputError(
                f"{argument}: {path!r} is not a dotted path, such as 'deployments.chat.replicas'"
            )
    return [f"--{option}={path}={json_text(value, path)}" for path, value in changes.items()]


def option_words(**options: object) -> list[str]:
    """Options that take one value. None leaves one out."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value is not None]


def flag_words(**flags: bool) -> list[str]:
    return [f"--{name.replace('_', '-')}" for name, given in flags.items() if given]


def path_words(**paths: FilePath | None) -> list[str]:
    return option_words(**{name: path_word(path) for name, path in paths.items() if path is not None})


def list_words(**options: Counts) -> list[str]:
    """Options that take `N,N,...`."""

    def listed(value: Counts) -> object:
        if isinstance(value, str) or not isinstance(value, Iterable):
            return value
        return ",".join(map(str, value))

    return option_words(**{name: listed(value) for name, value in options.items()})


def span_words(**options: int | range | None) -> list[str]:
    """Options that take `N` or `LOW..HIGH`."""
    for name, value in options.items():
        if isinstance(value, range) and (not value or value.step != 1):
            raise InputError(f"{name}: {value} must hold a number, and go in steps of 1")
    return option_words(
        **{name: f"{v[0]}..{v[-1]}" if isinstance(v, range) else v for name, v in options.items()}
    )


def one_or_many(given: FilePath | Iterable[FilePath] | None) -> list[FilePath]:
    if given is None:
        return []
    return [given] if isinstance(given, str | os.PathLike) else list(given)
