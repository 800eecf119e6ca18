"""Rows gathered into frames that keep the file's own values, and those values as text."""

import datetime
import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ceclcnn.errors import CeclcnnError, shown
from ceclcnn.limits import MAX_NESTING
from ceclcnn.progress import log

BATCH_ROWS = 50_000
BATCH_CHARACTERS = 4_000_000
BATCH_CELLS = 1_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")

Frames = Iterator[pd.DataFrame]
Row = tuple[int, Collection[object], int]
"""The number that a person sees beside the row, its cells, and how many characters they hold."""


class Cell(NamedTuple):
    """A spreadsheet's cell that shows another `text` than its `value`, or an error with none."""

    text: str
    place: str
    value: object = None
    number_format: str = "General"


def frames(names: list[str], rows: Iterable[Row], titles: int = 0) -> Frames:
    """At least one frame. `names` may grow as rows are read; earlier rows lack the new cells."""
    if titles:
        log.warning("skipped %d row(s) above the header", titles)
    numbers: list[int] = []
    cells: list[object] = []  # flat, as a list for each row would keep the garbage collector busy
    width, room = len(names), BATCH_CHARACTERS

    def frame() -> pd.DataFrame:
        grid = np.fromiter(cells, object, len(cells)).reshape(len(numbers), width)
        index = np.fromiter(numbers, int, len(numbers))
        return pd.DataFrame(grid, index, names[:width], dtype=object, copy=False)

    for number, row, length in rows:
        room -= length
        if (room < 0 or len(numbers) == BATCH_ROWS or len(cells) > BATCH_CELLS) and numbers:
            yield frame()
            numbers, cells, room = [], [], BATCH_CHARACTERS - length
        if len(row) != width:
            wider = np.hstack([frame(), np.full((len(numbers), len(row) - width), None)])
            cells, width = wider.ravel().tolist(), len(row)
        numbers.append(number)
        cells += row
    width = len(names)
    yield frame()


def strings(column: pd.Series, *, strict: bool = False, lists: bool = False) -> pa.Array:
    """Each value as a person would write it. `strict` refuses what cannot be a text or label."""
    with suppress(pa.ArrowException, UnicodeError, OverflowError):
        is_typed = column.dtype != object or pd.api.types.infer_dtype(column) == "integer"
        values = pa.array(column, None if is_typed else pa.string())
        texts = values.cast(pa.string())
        if column.dtype.kind == "f" and not (np.abs(values := values.cast("f8")) < 1e6).all():
            # An integer column with gaps is saved as floats, and Arrow gives long ones exponents.
            is_whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 1e18))
            texts = pc.if_else(is_whole, values.cast(pa.int64(), safe=False).cast("string"), texts)
            texts = pc.if_else(pc.is_nan(values), "", texts)
        return texts.fill_null("")
    for number, value in column.items() if strict else ():
        if isinstance(value, Cell) and value.value is None:
            cause = "has no saved result" if value.text.startswith("=") else "is an error"
            found = f"row {number}: {shown(value.text)} in cell {value.place} {cause}"
            raise CeclcnnError(f"{found}; mend it in Excel and save the file, or remove the row")
        if isinstance(value, dict | bytes) or (isinstance(value, list) and not lists):
            content = "bytes, not text" if isinstance(value, bytes) else "several values, not one"
            raise CeclcnnError(f"row {number}: {column.name!r} holds {content}")
    return pa.array(map(as_text, column.tolist()), pa.string())


def as_text(value: object) -> str:
    if isinstance(value, bool | list | dict):
        return as_json(value)
    if isinstance(value, float | datetime.datetime):
        return str(value).removesuffix(".0").removesuffix(" 00:00:00")
    if isinstance(value, bytes | Cell):
        return value.hex() if isinstance(value, bytes) else value.text
    return "" if value is None or value is pd.NA else _SURROGATE.sub("\ufffd", str(value))


def as_json(value: object, text: str = "", depth: int = 0) -> str:
    """Unlike json.dumps, it keeps a decimal's digits, and writes null for NaN and infinity."""
    if depth > MAX_NESTING:
        raise CeclcnnError(f"a cell holds lists or objects nested over {MAX_NESTING} deep")
    if isinstance(value, dict):
        pairs = (as_json(str(k)) + ": " + as_json(v, "", depth + 1) for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple) and not isinstance(value, Cell):
        return "[" + ", ".join(as_json(part, "", depth + 1) for part in value) + "]"
    if isinstance(value, int | float | Decimal | None) or value is pd.NA:
        return re.sub("^(none|<na>|nan|-?inf)$", "null", str(value).lower())
    return json.encoder.encode_basestring(text or as_text(value))
