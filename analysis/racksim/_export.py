"""Writes tables for other programs. The CSV is that of `racksim export`; docs/result-file.md has its rules."""

import math
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Spreadsheets may split at semicolons and tabs too.
_SEPARATOR = re.compile(r'[,;\t"\r\n]')


def csv_text(table: pd.DataFrame) -> str:
    """The columns as CSV, with exact numbers, and no text that a spreadsheet would run as a formula."""
    return "".join(_csv_lines(table))


def _csv_lines(table: pd.DataFrame) -> Iterator[str]:
    yield ",".join(_text_cell(str(name)) for name in table.columns) + "\n"
    for row in table.itertuples(index=False, name=None):
        yield ",".join(map(_cell, row)) + "\n"


def _cell(value: object) -> str:
    if isinstance(value, float | np.floating):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, int | np.integer | np.bool_):
        return str(int(value))
    if value is None or value is pd.NA:
        return "nan"
    return _text_cell(str(value))


def _text_cell(text: str) -> str:
    if _could_be_formula(text):
        text = "'" + text
    # A lone empty field would read as a blank line.
    if not text or _SEPARATOR.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _could_be_formula(text: str) -> bool:
    word = text.strip(" \t\r\n")
    if _SIGNED_NUMBER.fullmatch(word):
        return not math.isfinite(float(word))
    return word.startswith(("=", "@", "+", "-"))
