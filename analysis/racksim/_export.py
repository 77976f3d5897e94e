"""Writes tables for other programs. docs/result-file.md has the rules of the CSV."""

import json
import math
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pandas as pd

_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Spreadsheets may split at semicolons and tabs too.
_SEPARATOR = re.compile(r'[,;\t"\r\n]')
_FLOATS = (float, np.floating)
_INTEGERS = (int, np.integer, np.bool_)


def write_parquet(table: pd.DataFrame, stream: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    units = table.attrs.get("units", {})
    columns = pa.Table.from_pandas(table, preserve_index=False)
    fields = [
        field.with_metadata({"unit": units[field.name]}) if field.name in units else field
        for field in columns.schema
    ]
    # The key under which pandas looks for `attrs`.
    metadata = {**columns.schema.metadata, b"PANDAS_ATTRS": json.dumps({"units": units})}
    pq.write_table(pa.Table.from_arrays(columns.columns, schema=pa.schema(fields, metadata)), stream)


def write_csv(table: pd.DataFrame, stream: BinaryIO) -> None:
    stream.writelines(line.encode() for line in _csv_lines(table))


def csv_text(table: pd.DataFrame) -> str:
    """The columns as CSV, with exact numbers, and no text that a spreadsheet would run as a formula."""
    return "".join(_csv_lines(table))


def _csv_lines(table: pd.DataFrame) -> Iterator[str]:
    yield ",".join(_text_cell(str(name)) for name in table.columns) + "\n"
    for row in table.itertuples(index=False, name=None):
        yield ",".join(map(_cell, row)) + "\n"


def _cell(value: object) -> str:
    if isinstance(value, _FLOATS):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, _INTEGERS):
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
