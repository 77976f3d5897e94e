"""The `racksim-report` command."""

import argparse
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from racksim._errors import RacksimError, ResourceError
from racksim._loader import load
from racksim.report._page import write

_BAD_INPUT = 2
_ENVIRONMENT_FAILED = 3
_BUG = 4


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    parser = argparse.ArgumentParser(
        prog="racksim-report",
        description="Write one HTML page about a result file, which opens offline.",
        allow_abbrev=False,
    )
    parser.add_argument("result", metavar="FILE.h5", type=Path, help="a file that racksim wrote with -o")
    parser.add_argument("-o", "--output", metavar="FILE.html", type=Path, required=True, help="the page")
    parser.add_argument("--title", help="the page's title; by default the result file's name")
    options = parser.parse_args(arguments)
    try:
        return _report(options.result, options.output, options.title)
    except ResourceError as error:
        return _fail(_ENVIRONMENT_FAILED, str(error))
    except RacksimError as error:
        return _fail(_BAD_INPUT, str(error))
    except MemoryError:
        return _fail(_ENVIRONMENT_FAILED, f"{options.result}: there is not enough memory for its report")
    except Exception:
        return _fail(_BUG, f"{traceback.format_exc()}this is a bug in racksim-report")


def _report(source: Path, output: Path, title: str | None) -> int:
    try:
        result = load(source)
    except OSError as error:
        return _fail(_BAD_INPUT, f"{source}: cannot read: {error.strerror}")
    try:
        write(result, output, title=source.name if title is None else title)
    except OSError as error:
        return _fail(_ENVIRONMENT_FAILED, f"{output}: cannot write: {error.strerror}")
    return 0


def _fail(status: int, message: str) -> int:
    print(message, file=sys.stderr)
    return status
