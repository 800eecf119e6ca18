"""Rows gathered into frames that keep the file's own values, and those values as text."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ceclcnn.errors import CeclcnnError, shown

BATCH_ROWS = 50_000
BATCH_CHARACTERS = 4_000_000
BATCH_CELLS = 1_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")

Row = tuple[int, Sequence[object], int]
"""The number that a person sees beside the row, its cells, and how many characters they hold."""


class Unusable(NamedTuple):
    """A spreadsheet's error, or a formula with no saved result: never a text or a label."""

    text: str
    cell: str


def frames(names: list[str], rows: Iterable[Row]) -> Iterator[pd.DataFrame]:
    """At least one frame. `names` may grow as rows are read; earlier rows lack the new cells."""
    numbers: list[int] = []
    batch: list[tuple[object, ...]] = []
    characters = 0

    def frame() -> pd.DataFrame:
        columns = names[: len(batch[-1])] if batch else names
        return pd.DataFrame(batch, np.array(numbers, np.int64), columns, dtype=object)

    for number, cells, length in rows:
        characters += length
        count = len(batch)
        is_full = count == BATCH_ROWS or count * len(cells) > BATCH_CELLS
        if count and (is_full or characters > BATCH_CHARACTERS):
            yield frame()
            numbers, batch, characters = [], [], length
        numbers.append(number)
        batch.append(tuple(cells))  # lists would keep the garbage collector busy
    yield frame()


def strings(column: pd.Series, *, strict: bool = False) -> pa.Array:
    """Each value as a person would write it. `strict` refuses what cannot be a text or label."""
    with suppress(pa.ArrowException, UnicodeError, OverflowError):
        values = pa.array(column, pa.string() if column.dtype == object else None)
        texts = values.cast(pa.string())
        if pa.types.is_floating(values.type):
            # An integer column with gaps is saved as floats, and Arrow gives long ones exponents.
            is_whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 1e18))
            texts = pc.if_else(is_whole, values.cast(pa.int64(), safe=False).cast("string"), texts)
            texts = pc.if_else(pc.is_nan(values), "", texts)
        return texts.fill_null("")
    for number, value in column.items() if strict else ():
        if isinstance(value, Unusable):
            cause = "has no saved result; save it in Excel" if "=" in value.text else "is an error"
            raise CeclcnnError(f"row {number}: {shown(value.text)} in cell {value.cell} {cause}")
        if isinstance(value, list | dict | bytes):
            content = "bytes, not text" if isinstance(value, bytes) else "several values, not one"
            raise CeclcnnError(f"row {number}: {column.name!r} holds {content}")
    return pa.array(map(as_text, column.tolist()), pa.string())


def as_text(value: object) -> str:
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=_within_json)
    if isinstance(value, float | datetime.datetime):
        return str(value).removesuffix(".0").removesuffix(" 00:00:00")
    if isinstance(value, bytes | Unusable):
        return value.hex() if isinstance(value, bytes) else value.text
    return "" if value is None or value is pd.NA else _SURROGATE.sub("\ufffd", str(value))


def _within_json(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else as_text(value)
