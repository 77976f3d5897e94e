"""One command, from its arguments to its Result, or to the JSON that it prints."""

import inspect
import json
import tempfile
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from racksim._arguments import FilePath, Overrides, change_words, one_or_many, option_words, path_word
from racksim._errors import RacksimError, RacksimWarning
from racksim._loader import load, load_and_keep
from racksim._process import OnProgress, call
from racksim._progress import progress_bar
from racksim._result import Result
from racksim._scenarios import Candidates, Scenario, ScenarioFiles
from racksim._summary import Json

Catalogs = FilePath | Iterable[FilePath] | None


@dataclass(frozen=True)
class Job:
    """A command line. Its paths are apart from its other options, because a Dask worker moves them."""

    command: str
    files: ScenarioFiles
    catalogs: list[str]
    options: list[str]
    output: str

    def words(self) -> list[str]:
        return [
            self.command,
            *self.files.operands,
            *option_words(relative_to=self.files.relative_to),
            *(f"--catalog={folder}" for folder in self.catalogs),
            *self.options,
        ]


Runner = Callable[[Job, OnProgress | None], list[str]]


def run_here(job: Job, on_progress: OnProgress | None) -> list[str]:
    return call([*job.words(), f"--output={job.output}"], on_progress=on_progress)


def execute(
    command: str,
    scenarios: Scenario | Candidates,
    overrides: Overrides | None,
    options: list[str],
    seed: int | None,
    output: FilePath | None,
    catalog: Catalogs,
    progress: bool | None,
    runner: Runner = run_here,
) -> Result:
    """Runs the command with `runner`, which writes the job's output and returns the warnings."""
    with tempfile.TemporaryDirectory(prefix="racksim-") as scratch:
        files = ScenarioFiles(Path(scratch).resolve())
        files.add(scenarios)
        job = Job(
            command,
            files,
            catalogs=[path_word(folder) for folder in one_or_many(catalog)],
            options=[*change_words("set", overrides, "overrides"), *option_words(seed=seed), *options],
            output=path_word(files.scratch / "result.h5" if output is None else output),
        )
        try:
            with progress_bar(command, progress) as on_progress:
                messages = runner(job, on_progress)
        except RacksimError as error:
            raise type(error)(files.with_names(str(error))) from error.__cause__
        result = load_and_keep(Path(job.output)) if output is None else load(job.output)
    _warn(map(files.with_names, messages))
    return result


def printed_json(command: str, words: list[str], catalog: Catalogs, progress: bool | None) -> Json:
    """Runs a command that has no result file."""
    catalogs = [f"--catalog={path_word(folder)}" for folder in one_or_many(catalog)]
    with tempfile.TemporaryFile() as printed:
        with progress_bar(command, progress) as on_progress:
            messages = call([command, *words, *catalogs, "--json"], on_progress=on_progress, stdout=printed)
        printed.seek(0)
        document: Json = json.load(printed)
    _warn(messages)
    return document


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, RacksimWarning, stacklevel=_level_of_caller())


def _level_of_caller() -> int:
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level
