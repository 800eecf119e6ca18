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

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_UNPACKED_BYTES
from ceclcnn.sources.tables.columns import (
    HEADER_SEARCH_ROWS,
    Row,
    Table,
    find_header,
    listed,
    missing_columns,
)

_LAST_ROW = 1 << 20
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-Fa-f])_")
_FIXED_DIGITS = re.compile(r"(0+)(?:\.(0+))?")


def read_workbook(stream: BinaryIO, required: Sequence[str]) -> Table:
    with _damage_reported(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
        _check_archive(zipfile.ZipFile(stream))
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    tables, heads = {}, []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = _sheet_rows(sheet)
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        heads += head
        position = find_header(head, required)
        if position is not None:
            names = head[position]
            body = enumerate(chain(head[position + 1 :], rows), position + 2)
            tables[sheet.title] = Table(names, _body(body, names), sum(map(any, head[:position])))
    if not tables:
        raise missing_columns(heads, required)
    if len(tables) > 1:
        raise CeclcnnError(
            f"the sheets {listed(list(tables))} all have the wanted columns; "
            "hide all but one, or save one as a file of its own"
        )
    return tables.popitem()[1]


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


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs declare a smaller range than they fill
    with _damage_reported():
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _LAST_ROW:
                raise CeclcnnError(f"it has rows past Excel's last, {_LAST_ROW:,}; save it as CSV")
            cells = [_as_shown(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            yield cells


def _body(rows: Iterator[Row], names: list[str]) -> Iterator[Row]:
    """Empty rows count only when a filled one follows: formatting alone leaves many at the end."""
    empty = []
    for number, cells in rows:
        if not cells:
            empty.append(number)
            continue
        yield from ((gap, ()) for gap in empty)
        empty.clear()
        names.extend([""] * (len(cells) - len(names)))
        yield number, cells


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
