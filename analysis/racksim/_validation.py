"""The `validate` command, whose rows become a DataFrame."""

from collections.abc import Iterable, Iterator

import pandas as pd

from racksim._arguments import FilePath, one_or_many, option_words, path_word, path_words
from racksim._job import Catalogs, printed_json
from racksim._summary import Json

_FIGURES = ("predicted", "band90_low", "band90_high", "measured")
_COLUMNS = ("file", "line", "metric", *_FIGURES, "unmodelled", "error")


def validate(
    files: FilePath | Iterable[FilePath],
    *,
    write: FilePath | None = None,
    scenario: FilePath | None = None,
    device: str | None = None,
    system: str | None = None,
    op: str | None = None,
    model: str | None = None,
    precision: str | None = None,
    engine: str | None = None,
    tensor: int | None = None,
    expert: int | None = None,
    jobs: int | None = None,
    catalog: Catalogs = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Predicts the runs or kernels in files of measurements. Arguments that are not listed are as for `run`.

    Args:
        files: A file that `racksim calibrate` reads, or several.
        write: A folder in which to write each run's scenario.
        scenario: A file whose system and one deployment give what the files and the options do not.
        device, system, op, model, precision, engine, tensor, expert: For files that do not say.
        jobs: The number of threads; by default one for each core.

    Returns:
        A row for each `metric` of each `line` of each `file`, in the unit that ends the metric's name.
        `relative_error` is `predicted / measured - 1`. A line that could not be predicted has one row, with
        the reason in `error`. `attrs["errors"]` has each metric's median error, bias and so on.
    """
    words = [
        *map(path_word, one_or_many(files)),
        *path_words(write=write, scenario=scenario),
        *option_words(device=device, system=system, op=op, model=model, precision=precision, engine=engine),
        *option_words(tensor=tensor, expert=expert, jobs=jobs),
    ]
    document = printed_json("validate", words, catalog, progress)
    records = [record for row in document["rows"] for record in _records(row)]
    table = pd.DataFrame(records, columns=list(_COLUMNS)).astype(dict.fromkeys(_FIGURES, float))
    table.insert(_COLUMNS.index("measured") + 1, "relative_error", table["predicted"] / table["measured"] - 1)
    table.attrs["errors"] = document["errors"]
    return table


def _records(row: Json) -> Iterator[tuple[object, ...]]:
    origin = row["file"], row["line"]
    if "error" in row:
        yield *origin, "", None, None, None, None, "", row["error"]
        return
    unmodelled = " ".join(row["unmodelled"])
    for metric, predicted in row["predicted"].items():
        low, high = row["band90"][metric] or (None, None)
        yield *origin, metric, predicted, low, high, row["measured"].get(metric), unmodelled, ""
