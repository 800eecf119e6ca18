"""Excel workbooks: the one visible sheet that has the wanted columns, with cells as shown."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, BinaryIO
from xml.parsers import expat

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_UNPACKED_BYTES
from ceclcnn.tables.columns import (
    HEADER_SEARCH_ROWS,
    Row,
    Table,
    find_column,
    find_header,
    listed,
    missing_columns,
    shown,
)

_LAST_ROW = 1 << 20
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-Fa-f])_")
_FIXED_DIGITS = re.compile(r"(0+)(?:\.(0+))?")


class _Uncomputed(str):
    """A formula that a program wrote and no spreadsheet has yet worked out."""


def read_workbook(stream: BinaryIO, required: Sequence[str]) -> Table:
    with _damage_reported():
        _check_archive(zipfile.ZipFile(stream))
        book = _load(stream, results=True)
    tables, heads = {}, []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = _sheet_rows(sheet, _formula_rows(stream, sheet.title))
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        heads += head
        position = find_header(head, required)
        if position is not None:
            names = head[position]
            body = enumerate(chain(head[position + 1 :], rows), position + 2)
            titles = sum(map(any, head[:position]))
            tables[sheet.title] = Table(names, _body(body, names, required), titles)
    if not tables:
        raise missing_columns(heads, required)
    if len(tables) > 1:
        raise CeclcnnError(
            f"the sheets {listed(list(tables))} all have the wanted columns; "
            "hide all but one, or save one as a file of its own"
        )
    return tables.popitem()[1]


def _load(stream: BinaryIO, *, results: bool) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
        return load_workbook(stream, read_only=True, data_only=results, keep_links=False)


def _check_archive(archive: zipfile.ZipFile) -> None:
    # zipfile never yields more of a member than its declared size.
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > MAX_UNPACKED_BYTES:
        raise CeclcnnError(
            f"it unpacks to {unpacked:,} bytes and the limit is {MAX_UNPACKED_BYTES:,}; "
            "save it as CSV"
        )
    for member in archive.infolist():
        with archive.open(member) as part:
            _refuse_document_type(part)


def _refuse_document_type(part: Any) -> None:
    """Entities are declared in a DOCTYPE, which can only stand before the first element."""

    def refuse(*_: object) -> None:
        raise CeclcnnError("it declares XML entities, which Excel never does; save it again")

    elements = []
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda name, _: elements.append(name)
    with suppress(expat.ExpatError):  # pictures and other parts that are not XML
        while not elements and (block := part.read(1 << 16)):
            parser.Parse(block)


def _formula_rows(stream: BinaryIO, title: str) -> Iterator[tuple[int, Any]]:
    """A second view of the sheet. It is lazy, so only sheets with blank cells pay for it."""
    sheet = _load(stream, results=False)[title]
    sheet.reset_dimensions()
    yield from enumerate(sheet.iter_rows(), 1)


def _sheet_rows(sheet: Any, formula_rows: Iterator[tuple[int, Any]]) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs declare a smaller range than they fill
    with _damage_reported():
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _LAST_ROW:
                raise CeclcnnError(f"it has rows past Excel's last, {_LAST_ROW:,}; save it as CSV")
            cells = [_as_shown(cell) for cell in row]
            if any(map(_may_be_uncomputed, row)):
                formulas = next(cells for at, cells in formula_rows if at == number)
                for place, (cell, formula) in enumerate(zip(row, formulas, strict=True)):
                    if _may_be_uncomputed(cell) and formula.data_type == "f":
                        cells[place] = _Uncomputed(getattr(formula.value, "text", formula.value))
            while cells and not cells[-1]:
                cells.pop()
            yield cells


def _may_be_uncomputed(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and cell is not EMPTY_CELL


def _body(rows: Iterator[Row], names: list[str], required: Sequence[str]) -> Iterator[Row]:
    """Empty rows count only when a filled one follows: formatting alone leaves many at the end."""
    wanted = {find_column(names, name) for name in required}
    empty = []
    for number, cells in rows:
        if not cells:
            empty.append(number)
            continue
        yield from ((gap, [""] * len(names)) for gap in empty)
        empty.clear()
        names.extend([""] * (len(cells) - len(names)))
        for place, cell in enumerate(cells):
            if isinstance(cell, _Uncomputed) and place in wanted:
                raise CeclcnnError(
                    f"row {number} has the formula {shown(cell)} with no saved result; "
                    "open the file in Excel and save it, or store the cell as text"
                )
        yield number, [*cells, *[""] * (len(names) - len(cells))]


def _as_shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # The number 1 under the format 00 is the label 01. Nothing is ever rounded away.
        if digits := _FIXED_DIGITS.fullmatch(cell.number_format):
            padded = f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
            if float(padded) == value:
                return padded
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except CeclcnnError:
        raise
    except Exception as error:  # openpyxl meets a damaged part with almost any kind of exception
        raise CeclcnnError(f"it is damaged or is not an xlsx workbook ({error})") from None
