"""Any supported file, a bounded batch at a time, with the wanted columns as text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ceclcnn.errors import CeclcnnError, shown, too_long
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.table_options import TextOptions
from ceclcnn.tables.cells import Cell, Table, strings, values
from ceclcnn.tables.columns import Layout, check_no_header, find_column, fitting, layouts_of
from ceclcnn.tables.formats import read_any
from ceclcnn.tables.several_labels import ticked


class Batch(NamedTuple):
    rows: Table
    """The file's own columns and values."""
    wanted: dict[str, list[str]]
    """The same rows, with a column of strings for each role."""
    layout: Layout


def file_name(path: Path | str) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_texts(path: Path | str, options: TextOptions, remembered: Any = ()) -> Iterator[Batch]:
    """Stream a file, a folder or standard input (`-`), with its texts under the role "text"."""
    return read_batches(path, layouts_of(options, ["text"], dict(remembered)), options)


def read_batches(path: Path | str, layouts: list[Layout], options: TextOptions) -> Iterator[Batch]:
    try:
        for count, rows in enumerate(read_any(Path(path), layouts, options)):
            layout = fitting(rows.names, layouts)
            if layout.widths is not None and not count:
                check_no_header([strings(column[:20]) for column in rows.columns], layout)
            named = rows._replace(names=layout.names_of(rows.names))
            wanted = {role: _joined(named, role, names) for role, names in layout.roles.items()}
            yield Batch(rows, wanted, layout)
    except Exception as error:  # libraries meet a damaged file with almost any kind of exception
        cause = f"it is damaged, locked or not of its format ({error})"
        if isinstance(error, OSError) and error.strerror:
            path, cause = error.filename or path, error.strerror
        is_plain = isinstance(error, CeclcnnError)
        raise CeclcnnError(f"{file_name(path)}: {error if is_plain else cause}") from error


def _joined(rows: Table, role: str, names: Sequence[str]) -> list[str]:
    """The cells of several columns make one text, a line each, or one list of labels."""
    texts, *others = columns = [_texts(rows, name, lists=role == "label") for name in names]
    if others and role == "label":
        return ticked(columns, names, rows.numbers)
    if others:
        texts = ["\n".join(filter(None, cells)) for cells in zip(*columns, strict=True)]
    if max(map(len, texts), default=0) > MAX_TEXT_CHARACTERS:
        raise too_long(f"a cell of row {rows.numbers[texts.index(max(texts, key=len))]}")
    return texts


def _texts(rows: Table, name: str, *, lists: bool) -> list[str]:
    """Values that cannot be a text or a label are refused."""
    cells = values(rows.columns[place := find_column(rows.names, name)])
    if set(map(type, cells)) == {str}:
        return cells
    for number, value in zip(rows.numbers, cells, strict=True):
        if isinstance(value, Cell) and value.value is None:
            from openpyxl.utils import get_column_letter as letter  # only a workbook comes here

            cause = "has no saved result" if value.text.startswith("=") else "is an error"
            found = f"row {number}: {shown(value.text)} in cell {letter(place + 1)}{number} {cause}"
            raise CeclcnnError(f"{found}; mend it in Excel and save the file, or remove the row")
        if isinstance(value, dict | bytes) or (isinstance(value, list) and not lists):
            content = "bytes, not text" if isinstance(value, bytes) else "several values, not one"
            raise CeclcnnError(f"row {number}: {name!r} holds {content}")
    return strings(cells)
