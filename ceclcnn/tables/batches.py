"""Any supported file as frames, a bounded batch at a time or whole."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ceclcnn.errors import CeclcnnError, located, too_long
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.progress import log
from ceclcnn.table_options import TextOptions
from ceclcnn.tables.cells import strings
from ceclcnn.tables.columns import Layout, absent, find_column, fitting_layout, fold, layouts_of
from ceclcnn.tables.formats import read_any

# gzip, bz2 and Arrow report bad data as an OSError, and zipfile a password as a RuntimeError.
_DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, lzma.LZMAError)


class Batch(NamedTuple):
    rows: pd.DataFrame
    """The file's own columns and values, indexed by the row number (or file) that a person sees."""
    wanted: pd.DataFrame
    """The same rows, with a column of strings for each role."""
    layout: Layout


def file_name(path: Path | str) -> str:
    """What a message calls `path`."""
    return "standard input" if str(path) == "-" else str(path)


def read_texts(
    path: Path | str, options: TextOptions, remembered: TextOptions | None = None
) -> Iterator[Batch]:
    """Stream a file, a folder or standard input (`-`), with its texts under the role "text"."""
    return _batches(path, layouts_of(options, ["text"], remembered), [], options)


def read_batches(path: Path | str, *, required: list[str], **how: Any) -> Iterator[pd.DataFrame]:
    """Stream the rows of a table that has the `required` columns; `how` is as in TextOptions."""
    return (each.rows for each in read_texts(path, TextOptions(text_column=(*required,), **how)))


def read_table(
    path: Path | str, *, required: Sequence[str], optional: Sequence[str] = (), **how: Any
) -> pd.DataFrame:
    """The required columns, and those of `optional` that exist, under the names asked for."""
    layout = Layout({name: [name] for name in required})
    return read_roles(path, [layout], optional, TextOptions(**how))


def read_roles(
    path: Path | str, layouts: list[Layout], optional: Sequence[str], options: TextOptions
) -> pd.DataFrame:
    """A column for each role. Rows with nothing in them are dropped, as are repeated headers."""
    parts = []
    for batch in _batches(path, layouts, optional, options):
        filled = [values.str.strip() != "" for _, values in batch.wanted.items()]
        parts.append(batch.wanted[np.any(filled, axis=0)])
    table = repeats = pd.concat(parts).fillna("")
    if len(batch.layout.roles) < 2 or not batch.layout.header:
        return table
    # Joining files with `cat` repeats the header, which would otherwise become a class.
    for role, names in reversed(batch.layout.roles.items()):
        values, name = repeats[role], fold("\n".join(names))
        repeats = repeats[values.isin([value for value in values.unique() if fold(value) == name])]
    if len(repeats):
        log.warning("%s: left out %d repeat(s) of the header", file_name(path), len(repeats))
    return table.drop(repeats.index)


def _batches(
    path: Path | str, layouts: list[Layout], optional: Sequence[str], options: TextOptions
) -> Iterator[Batch]:
    try:
        with located(file_name(path)):
            for rows in read_any(Path(path), layouts, options):
                layout = fitting_layout(list(rows), layouts)
                roles = layout.roles | {n: [n] for n in optional if not absent(rows, [n])}
                wanted = {role: _joined(rows, names) for role, names in roles.items()}
                yield Batch(rows, pd.DataFrame(wanted), layout)
    except (*_DAMAGE, zipfile.BadZipFile, pa.ArrowException) as error:
        place = getattr(error, "filename", None) or file_name(path)
        cause = getattr(error, "strerror", None) or f"it is damaged or locked ({error})"
        raise CeclcnnError(f"{place}: {cause}") from None


def _joined(rows: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    """The cells of several columns make one text, a line each."""
    columns = [strings(rows.iloc[:, find_column(rows, name)], strict=True) for name in names]
    if len(columns) > 1:
        parts = zip(*(column.to_pylist() for column in columns), strict=True)
        columns = [pa.array(("\n".join(filter(None, cells)) for cells in parts), pa.string())]
    texts = columns[0].to_pandas().set_axis(rows.index)
    if columns[0].nbytes > MAX_TEXT_CHARACTERS and texts.str.len().max() > MAX_TEXT_CHARACTERS:
        raise too_long(f"a cell of row {texts.str.len().idxmax()}")
    return texts
