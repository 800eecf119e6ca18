"""Rows gathered into tables that keep the file's own values, and those values as text.

Columns are plain lists, so that predicting from a text file waits for neither pandas nor Arrow.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from types import NoneType
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ceclcnn.progress import log

BATCH_ROWS = 50_000
BATCH_CHARACTERS = 4_000_000
BATCH_CELLS = 1_000_000

Row = tuple[int | str, Collection[object], int]
"""The number (or file) that a person sees beside the row, its cells, and their characters."""


class Table(NamedTuple):
    names: list[str]
    columns: list[Any]
    """Lists of Python's values, or typed arrays from Parquet."""
    numbers: Sequence[int | str]


class Cell:
    """A spreadsheet's cell that shows another `text` than its `value`, or an error with none."""

    def __init__(self, text: str, value: object = None, number_format: str = "General") -> None:
        self.text, self.value, self.number_format = text, value, number_format

    def __str__(self) -> str:
        return self.text


def batched(names: list[str], rows: Iterable[Row], titles: int = 0) -> Iterator[Table]:
    """At least one table. `names` may grow as rows are read; earlier rows lack the new cells."""
    if titles:
        log.warning("skipped %d row(s) above the header", titles)
    numbers: list[int | str] = []
    cells: list[object] = []  # flat, as a list for each row would keep the garbage collector busy
    width, room = len(names), BATCH_CHARACTERS
    for number, row, length in rows:
        room -= length
        count, size = len(numbers), len(row)
        if (room < 0 or count == BATCH_ROWS or count * size > BATCH_CELLS) and count:
            yield Table(names[:width], [cells[at::width] for at in range(width)], numbers)
            numbers, cells, room = [], [], BATCH_CHARACTERS - length
        if size != width:
            earlier = (cells[at * width : (at + 1) * width] for at in range(len(numbers)))
            cells, width = [c for old in earlier for c in old + [None] * (size - width)], size
        numbers.append(number)
        cells += row
    yield Table(names, [cells[at :: len(names)] for at in range(len(names))], numbers)


def values(column: Any, *, keep_dates: bool = False) -> list[Any]:
    """Python's own values, from a list or a column of NumPy, pandas or Arrow."""
    if isinstance(column, list):
        return column
    kind = str(getattr(column, "type", None) or column.dtype)
    if kind in ("float", "float32"):  # by its shortest digits, or 0.1 would be 0.10000000149
        return np.asarray(column).astype(str).astype(float).tolist()
    # Older programs store text as bytes, and Arrow is slow to make objects of the others.
    if re.match(r"\w*binary|dictionary<values=\w*string" + "|date|time" * (not keep_dates), kind):
        with suppress(ValueError):
            column = column.cast("string")
    return column.tolist()


def strings(column: Any) -> list[str]:
    """Each value as a person would write it."""
    if len(kinds := set(map(type, cells := values(column)))) == 1:
        return cells if str in kinds else list(map(_AS_TEXT.get(kinds.pop(), str), cells))
    return [_AS_TEXT.get(type(value), str)(value) for value in cells]


@lru_cache(1 << 14)  # confidences repeat, and printing a float is slow
def _float_as_text(number: float) -> str:
    # An integer column with gaps is saved as floats, and NaN marks the gaps.
    is_whole = number.is_integer() and abs(number) < 1e18
    return str(int(number)) if is_whole else "" if number != number else str(number)


def _as_json(value: object) -> str:
    return msgspec.json.format(JSON.encode(value), indent=0).decode()


JSON = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
"""Unlike the standard library's, it keeps a decimal's digits and writes null for NaN."""
_AS_TEXT: dict[type, Callable[[Any], str]] = {float: _float_as_text, bytes: bytes.hex}
_AS_TEXT |= {NoneType: lambda _: "", bool: _as_json, list: _as_json, dict: _as_json}
