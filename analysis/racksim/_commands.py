"""The simulator's commands as functions. docs/python.md describes the arguments that they share."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from racksim._arguments import (
    Counts,
    FilePath,
    Overrides,
    change_words,
    flag_words,
    list_words,
    one_or_many,
    option_words,
    path_words,
    span_words,
)
from racksim._cluster.joins import frontier_join, merge_sweep
from racksim._cluster.parts import Parts
from racksim._errors import InputError
from racksim._job import Catalogs, execute
from racksim._result import Result
from racksim._scenarios import Scenario, candidates_of

if TYPE_CHECKING:
    from distributed import Client


def run(
    scenario: Scenario,
    overrides: Overrides | None = None,
    *,
    ranges: bool = False,
    draws: int | None = None,
    timeline: FilePath | None = None,
    timeline_at: str | None = None,
    timeline_for: str | None = None,
    audit: bool = False,
    no_shortcuts: bool = False,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Simulates a scenario. The result has `requests`, `windows`, `links`, `devices` and more.

    Args:
        scenario: The path of a scenario, or the scenario as a dict.
        overrides: Values by dotted path, such as `{"deployments.chat.replicas": 4}`. None deletes.
        ranges: Also run across the ranges of the catalog's estimates, for the table `bands`.
        draws: With `ranges`, the number of random draws.
        timeline: Where to write a window of the run as a Perfetto trace.
        timeline_at: When that window begins, such as `"85 s"`.
        timeline_for: How long it is.
        audit: Check every invariant after every event.
        no_shortcuts: Make every step an event that visits every request.
        jobs: With `ranges`, the number of threads; by default one for each core.
        seed: Replaces the scenario's seed.
        output: Where to write the HDF5 file. Without it, `Result.save` can do so later.
        catalog: A folder of your own catalog entries, or several.
        progress: Whether to show a bar; by default on a terminal or in a notebook.

    Raises:
        InputError: The scenario or an option is wrong.
        RacksimError: Anything else failed; see its subclasses.
    """
    options = [
        *flag_words(ranges=ranges, audit=audit, no_shortcuts=no_shortcuts),
        *option_words(draws=draws, timeline_at=timeline_at, timeline_for=timeline_for, jobs=jobs),
        *path_words(timeline=timeline),
    ]
    return execute("run", scenario, overrides, options, seed, output, catalog, progress)


def sweep(
    scenario: Scenario,
    overrides: Overrides | None = None,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    cases: Mapping[str, Overrides] | None = None,
    replications: int | None = None,
    requests: bool = False,
    resume: bool = False,
    client: "Client | None" = None,
    parts: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Runs every point of the scenario's `sweep` and of `vary`. The result has `points`.

    Arguments that are not listed are as for `run`.

    Args:
        vary: The values for each dotted path. Each adds an axis, or replaces the one with its path.
        cases: Named sets of overrides, crossed with the axes. They replace the scenario's.
        replications: Runs of each point, with successive seeds.
        requests: Also keep every request, in the table `requests`.
        resume: Run only the points that an interrupted sweep with the same `output` left.
        client: A Dask client, on whose workers the points run. They need racksim, but none of your files.
        parts: With `client`, how many tasks share the points; by default 64, or 4 for each of its threads.
        jobs: The number of threads; by default one for each core, or with `client` one for each task.
    """
    _check_resume(resume, output)
    options = [*_sweep_words(vary, cases=cases, replications=replications), *flag_words(requests=requests)]
    if client is not None:
        from racksim._cluster.client import run_on_cluster  # Dask is optional.

        runner = partial(
            run_on_cluster, client=client, join=merge_sweep, parts=parts, jobs=jobs, resume=resume
        )
        return execute("sweep", scenario, overrides, options, seed, output, catalog, progress, runner)
    if parts is not None:
        raise InputError("parts: has no effect without client")
    if output is not None:
        Parts(Path(output).expanduser(), "sweep").refuse_to_ignore()
    options += [*flag_words(resume=resume), *option_words(jobs=jobs)]
    return execute("sweep", scenario, overrides, options, seed, output, catalog, progress)


def _check_resume(resume: bool, output: FilePath | None) -> None:
    if resume and output is None:
        raise InputError(
            "resume: goes on from what is kept beside a result file; add the same output as before"
        )


def _sweep_words(vary: Mapping[str, Iterable[Any]] | None, **keys: object) -> list[str]:
    """`keys` are those of the scenario's `sweep`."""
    given = {f"sweep.{key}": value for key, value in keys.items() if value is not None}
    return [*change_words("set", given, "cases"), *change_words("vary", vary, "vary")]


def capacity(
    scenario: Scenario,
    overrides: Overrides | None = None,
    *,
    lose: str | Iterable[str] | None = None,
    replications: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Finds the highest load that meets every SLO. The result has `capacity`.

    Arguments that are not listed are as for `run`.

    Args:
        lose: A node, or several. Each adds a search with that node down.
        replications: How many seeds the interval comes from; by default 5.
        jobs: The number of threads; by default one for each core.
    """
    options = [f"--lose={node}" for node in one_or_many(lose)]
    options += option_words(replications=replications, jobs=jobs)
    return execute("capacity", scenario, overrides, options, seed, output, catalog, progress)


def compare(
    scenarios: Iterable[Scenario] | Mapping[str, Scenario],
    overrides: Overrides | None = None,
    *,
    replications: int | None = None,
    ranges: bool = False,
    draws: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Runs candidates on the same requests. The result has `points`, with each candidate as a `case`.

    Arguments that are not listed are as for `run`.

    Args:
        scenarios: A list of scenarios, or a dict from name to scenario. Differences are from the first.
        overrides: Applied to each candidate.
        replications: How many seeds the intervals on the differences come from; by default 5.
        ranges: Also say whether the winner survives the ranges of the catalog's estimates.
        jobs: The number of threads; by default one for each core.
    """
    options = [*flag_words(ranges=ranges), *option_words(replications=replications, draws=draws, jobs=jobs)]
    return execute("compare", candidates_of(scenarios), overrides, options, seed, output, catalog, progress)


def explain(
    scenario: Scenario,
    overrides: Overrides | None = None,
    *,
    workload: str | None = None,
    metric: Literal["latency", "ttft", "tpot", "itl"] | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Re-runs with each suspect removed. The result has `remedies`, and the tables of `run`.

    Arguments that are not listed are as for `run`.

    Args:
        workload: Whose p99; by default the one that misses an SLO by most, or else the first.
        metric: The p99 of what; by default the SLO missed by most, or else latency.
        jobs: The number of threads; by default one for each core.
    """
    options = option_words(workload=workload, metric=metric, jobs=jobs)
    return execute("explain", scenario, overrides, options, seed, output, catalog, progress)


def size(
    scenario: Scenario,
    overrides: Overrides | None = None,
    *,
    minimise: Literal["devices", "watts", "dollars"] | None = None,
    write: FilePath | None = None,
    deployment: str | None = None,
    system: str | Iterable[str] | None = None,
    max_copies: int | None = None,
    replicas: int | range | None = None,
    tensor: Counts = None,
    pipeline: Counts = None,
    data: Counts = None,
    expert: Counts = None,
    max_batch: Counts = None,
    max_tokens: Counts = None,
    draft: Counts = None,
    pools: Literal["never", "always", "either"] | None = None,
    replications: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Searches for the smallest layout that meets the SLOs. The result has `layouts`.

    Arguments that are not listed are as for `run`.

    Args:
        minimise: What makes a layout small; by default its devices.
        write: Where to write the winner as a scenario.
        deployment: Which to lay out, if there are several.
        system: A preset to search in place of the scenario's system, or several.
        max_copies: The most copies of a system.
        replicas: The replicas to try in each pool: a number, or a range.
        tensor, pipeline, data, expert, max_batch, max_tokens: The value to try, or several.
        draft: The draft length to try, or several; 0 is no speculation.
        pools: Whether prefill and decode have separate pools; by default either.
        replications: How many seeds the winner must meet the SLOs on; by default 5.
        jobs: The number of threads; by default one for each core.
    """
    options = [
        *option_words(minimise=minimise, deployment=deployment, max_copies=max_copies, pools=pools),
        *(f"--system={preset}" for preset in one_or_many(system)),
        *span_words(replicas=replicas),
        *list_words(tensor=tensor, pipeline=pipeline, data=data, expert=expert),
        *list_words(max_batch=max_batch, max_tokens=max_tokens, draft=draft),
        *option_words(replications=replications, jobs=jobs),
        *path_words(write=write),
    ]
    return execute("size", scenario, overrides, options, seed, output, catalog, progress)


def frontier(
    scenario: Scenario,
    overrides: Overrides | None = None,
    *,
    system: str | Iterable[str] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    cases: Mapping[str, Overrides] | None = None,
    max_devices: int | None = None,
    write: FilePath | None = None,
    workload: str | None = None,
    draft: Counts = None,
    tensor: Counts = None,
    pipeline: Counts = None,
    data: Counts = None,
    expert: Counts = None,
    max_batch: Counts = None,
    max_tokens: Counts = None,
    pools: Literal["never", "always", "either"] | None = None,
    client: "Client | None" = None,
    resume: bool = False,
    jobs: int | None = None,
    seed: int | None = None,
    output: FilePath | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> Result:
    """Searches layouts for the front of throughput against each user's speed. The result has `frontier`.

    Arguments that are not listed are as for `run`.

    Args:
        system: A preset to search in place of the scenario's system, or several. Each is a front.
        vary: The values for each dotted path. Each combination is a front.
        cases: Named sets of overrides, each a front. They replace the scenario's.
        max_devices: The most devices of a layout; by default 72.
        write: A new or empty folder, for each point's scenario and launch script.
        workload: Whose lengths, SLO and deployment, if there are several.
        draft: The draft length to try, or several; 0 is no speculation.
        tensor, pipeline, data, expert, max_batch, max_tokens: The value to try, or several.
        pools: Whether prefill and decode have separate pools; by default either.
        client: A Dask client, whose workers share the fronts. They need racksim, but none of your files.
        resume: With `client`, search only the fronts that an interrupted call with the same `output` left.
        jobs: The number of threads; by default one for each core, or with `client` one for each task.
    """
    _check_resume(resume, output)
    options = [
        *(f"--system={preset}" for preset in one_or_many(system)),
        *_sweep_words(vary, cases=cases),
        *option_words(max_devices=max_devices, workload=workload, pools=pools),
        *list_words(draft=draft, tensor=tensor, pipeline=pipeline, data=data, expert=expert),
        *list_words(max_batch=max_batch, max_tokens=max_tokens),
    ]
    if client is not None:
        from racksim._cluster.client import run_on_cluster  # Dask is optional.

        join = frontier_join(write)
        runner = partial(run_on_cluster, client=client, join=join, parts=None, jobs=jobs, resume=resume)
        return execute("frontier", scenario, overrides, options, seed, output, catalog, progress, runner)
    if resume:
        raise InputError("resume: has no effect on a frontier without client")
    if output is not None:
        Parts(Path(output).expanduser(), "frontier").refuse_to_ignore()
    options += [*option_words(jobs=jobs), *path_words(write=write)]
    return execute("frontier", scenario, overrides, options, seed, output, catalog, progress)
