"""The progress bar."""

import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from racksim._process import OnProgress

_DELAY_S = 0.5


@contextmanager
def progress_bar(title: str, wanted: bool | None) -> Iterator[OnProgress | None]:
    """Gives a function that takes the share done, or None if there is to be no bar.

    The bar is made only once the work has proved slow, and is erased at the end.
    """
    if not (_is_watched() if wanted is None else wanted):
        yield None
        return
    due = time.monotonic() + _DELAY_S
    bar = None

    def show(done: float) -> None:
        nonlocal bar
        if bar is None:
            if time.monotonic() >= due:
                bar = _new_bar(title, done)
            return
        if done < bar.n:  # The command's next stage.
            bar.initial = 0
            bar.reset()
        bar.update(min(done, 1) - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.n = 1  # A notebook's widget stays on the page unless it is full.
            bar.close()


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _new_bar(title: str, done: float) -> Any:
    # In a notebook without ipywidgets tqdm warns, and then draws its plain bar, which will do.
    with warnings.catch_warnings(action="ignore"):
        from tqdm.auto import tqdm
    layout = "{l_bar}{bar}| {remaining} left"
    return tqdm(desc=title, total=1, initial=done, leave=False, miniters=0, bar_format=layout)
