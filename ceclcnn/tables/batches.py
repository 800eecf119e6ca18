"""Any supported file as frames, a bounded batch at a time or whole."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from ceclcnn.errors import CeclcnnError, located, too_long
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.progress import log
from ceclcnn.table_options import TextOptions
from ceclcnn.tables.cells import as_text, strings
from ceclcnn.tables.columns import Layout, check_no_header, find_column, fitting, fold, layouts_of
from ceclcnn.tables.formats import read_any
from ceclcnn.tables.several_labels import ticked

# gzip, bz2 and Arrow report bad data as an OSError, and zipfile a password as a RuntimeError.
_DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, lzma.LZMAError)


class Batch(NamedTuple):
    rows: pd.DataFrame
    """The file's own columns and values, indexed by the row number (or file) that a person sees."""
    wanted: pd.DataFrame
    """The same rows, with a column of strings for each role."""
    layout: Layout


def file_name(path: Path | str) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_texts(path: Path | str, options: TextOptions, remembered: Any = ()) -> Iterator[Batch]:
    """Stream a file, a folder or standard input (`-`), with its texts under the role "text"."""
    return _batches(path, layouts_of(options, ["text"], dict(remembered)), options)


def read_table(path: Path | str, *, required: Any, optional: Any = (), **how: Any) -> pd.DataFrame:
    """The required columns, and those of `optional` that exist, under the names asked for."""
    layout = Layout({name: [name] for name in [*required, *optional]}, optional=optional)
    return read_roles(path, [layout], TextOptions(**how))[0]


def read_roles(path: Path | str, layouts: list[Layout], options: TextOptions) -> tuple[Any, int]:
    """A frame with a column a role, less empty rows and repeated headers; and the file's width."""
    parts = []
    for batch in _batches(path, layouts, options):
        parts.append(batch.wanted[sum(v.str.strip() != "" for _, v in batch.wanted.items()) > 0])
    table, layout = pd.concat(parts).fillna(""), batch.layout
    # Joining files with `cat` repeats the header, which would otherwise become a class.
    repeats = table if len(layout.roles) > 1 and layout.header and not options.header else table[:0]
    for role, names in reversed(layout.roles.items()):
        values, name = repeats[role], fold("\n".join(names))
        repeats = repeats[values.isin([value for value in values.unique() if fold(value) == name])]
    if len(repeats):
        log.warning("%s: left out %d repeat(s) of the header", file_name(path), len(repeats))
    return table.drop(repeats.index), batch.rows.shape[1]


def _batches(path: Path | str, layouts: list[Layout], options: TextOptions) -> Iterator[Batch]:
    try:
        with located(file_name(path)):
            for count, rows in enumerate(read_any(Path(path), layouts, options)):
                layout = fitting(list(rows), layouts)
                if layout.widths is not None and not count:
                    check_no_header(rows.head(20).map(as_text).to_numpy().tolist(), layout)
                named = rows.set_axis(layout.names_of(list(rows)), axis="columns")
                wanted = {role: _joined(named, role, names) for role, names in layout.roles.items()}
                yield Batch(rows, pd.DataFrame(wanted), layout)
    except (*_DAMAGE, zipfile.BadZipFile, pa.ArrowException) as error:
        place = getattr(error, "filename", None) or file_name(path)
        cause = getattr(error, "strerror", None) or f"it is damaged or locked ({error})"
        raise CeclcnnError(f"{place}: {cause}") from None


def _joined(rows: pd.DataFrame, role: str, names: Sequence[str]) -> pd.Series:
    """The cells of several columns make one text, a line each, or one list of labels."""
    wanted = [rows.iloc[:, find_column([*rows], name)] for name in names]
    columns = [strings(column, strict=True, lists=role == "label") for column in wanted]
    if len(columns) > 1 and role == "label":
        cells = [column.to_pandas().set_axis(rows.index) for column in columns]
        columns = [pa.array(ticked(cells, names), pa.string())]
    elif len(columns) > 1:
        parts = zip(*(column.to_pylist() for column in columns), strict=True)
        columns = [pa.array(("\n".join(filter(None, cells)) for cells in parts), pa.string())]
    texts = columns[0].to_pandas().set_axis(rows.index)
    if columns[0].nbytes > MAX_TEXT_CHARACTERS and texts.str.len().max() > MAX_TEXT_CHARACTERS:
        raise too_long(f"a cell of row {texts.str.len().idxmax()}")
    return texts
