"""Any supported file as frames of strings, a bounded batch at a time or whole."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.progress import log
from ceclcnn.tables.columns import (
    Table,
    absent,
    column,
    find_column,
    fold,
    missing_columns,
    too_long,
)
from ceclcnn.tables.folder import read_folder
from ceclcnn.tables.formats import open_table

BATCH_ROWS = 50_000
BATCH_CHARACTERS = 4_000_000
BATCH_CELLS = 1_000_000


def file_name(path: Path | str) -> str:
    """What a message calls `path`."""
    return "standard input" if str(path) == "-" else str(path)


def read_batches(
    path: Path | str,
    *,
    required: Sequence[str],
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[pd.DataFrame]:
    """Stream a file, a folder or standard input (`-`) as at least one frame of strings.

    Frames keep the file's own column names and order: `column(frame, name)` gets a required one.
    The index is the row number that a person sees in the file.
    """
    try:
        with ExitStack() as stack:
            if str(path) == "-":
                stdin = io.BufferedReader(cast(Any, sys.stdin.buffer))
                stack.callback(stdin.detach)
                table = open_table(stdin, "", required, encoding, format)
            elif Path(path).is_dir():
                table = read_folder(Path(path), encoding)
            else:
                stream = stack.enter_context(Path(path).open("rb"))
                table = open_table(stream, Path(path).suffix, required, encoding, format)
            if table.title_rows:
                log.warning(
                    "%s: skipped %d row(s) above the header", file_name(path), table.title_rows
                )
            yield from _frames(table, required)
    except CeclcnnError as error:
        raise CeclcnnError(f"{file_name(path)}: {error}") from None
    except OSError as error:
        raise CeclcnnError(
            f"{error.filename or file_name(path)}: {error.strerror or error}"
        ) from None


def read_table(
    path: Path | str,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    encoding: str | None = None,
    format: str | None = None,
) -> pd.DataFrame:
    """The required columns, and those of `optional` that exist, under the names asked for.

    Rows with nothing in these columns are dropped, and so are repeats of the header.
    """
    parts = []
    for frame in read_batches(path, required=required, encoding=encoding, format=format):
        names = [*required, *(name for name in optional if not absent(frame.columns, [name]))]
        try:
            parts.append(pd.DataFrame({name: column(frame, name) for name in names}))
        except CeclcnnError as error:
            raise CeclcnnError(f"{file_name(path)}: {error}") from None
    table = pd.concat(parts).fillna("")
    table = table[np.any([table[name].str.strip() != "" for name in table], axis=0)]
    if len(required) < 2:
        return table
    # Joining files with `cat` repeats the header, which would otherwise become a class.
    repeats = table
    for name in reversed(required):
        values = repeats[name]
        repeats = repeats[values.isin([v for v in values.unique() if fold(v) == fold(name)])]
    if len(repeats):
        log.warning("%s: left out %d repeat(s) of the header", file_name(path), len(repeats))
    return table.drop(repeats.index)


def _frames(table: Table, required: Sequence[str]) -> Iterator[pd.DataFrame]:
    # Cells go into one flat list: a list for each row would keep the garbage collector busy.
    numbers: list[int] = []
    cells: list[str] = []
    names, width, characters = table.names, len(table.names), 0
    for number, row in table.rows:
        length = len("".join(row))
        characters += length
        count = len(numbers)
        if characters > BATCH_CHARACTERS or count == BATCH_ROWS or count * len(row) > BATCH_CELLS:
            if max(map(len, row)) > MAX_TEXT_CHARACTERS:
                raise too_long(f"a cell of row {number}")
            if numbers:
                yield _frame(names[:width], numbers, cells, required)
            numbers, cells, characters = [], [], length
        if len(row) != width:
            cells, width = _widened(cells, width, len(row)), len(row)
        numbers.append(number)
        cells += row
    yield _frame(names or list(required), numbers, cells, required)


def _widened(cells: list[str], width: int, new_width: int) -> list[str]:
    wide = [""] * (len(cells) // max(width, 1) * new_width)
    for place in range(width):
        wide[place::new_width] = cells[place::width]
    return wide


def _frame(
    names: list[str], numbers: list[int], cells: list[str], required: Sequence[str]
) -> pd.DataFrame:
    if None in [find_column(names, name) for name in required]:
        raise missing_columns([names], required)
    columns = [
        pa.array(cells[place :: len(names)], pa.large_string()) for place in range(len(names))
    ]
    frame = pa.table(columns, names=list(map(str, range(len(names))))).to_pandas()
    frame.index = pd.Index(np.array(numbers, dtype=np.int64), name="row")
    return frame.set_axis(names, axis="columns")
