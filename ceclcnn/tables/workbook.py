"""Excel workbooks, in and out. The one visible sheet with the wanted columns is read, as shown.

openpyxl reads xlsx, since it streams. Calamine holds every cell of a sheet, so it reads only .xls.
"""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from functools import cache
from itertools import chain, count, islice, repeat
from math import isfinite
from operator import length_hint
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum
from xlsxwriter import Workbook, exceptions

from ceclcnn.errors import CeclcnnError, listed
from ceclcnn.limits import HEADER_SEARCH_ROWS, MAX_SHEET_ROWS, MAX_UNPACKED_BYTES
from ceclcnn.tables.cells import Cell, Row, Table, batched, strings, values
from ceclcnn.tables.columns import Layout, find_header, missing_columns, numbered

# East Asian editions of Excel have built-in dates, such as 2024年4月1日, that openpyxl lacks.
openpyxl.styles.numbers.BUILTIN_FORMATS |= dict.fromkeys([*range(27, 37), *range(50, 59)], "y/m/d")
warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that it passes over
_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)")
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005F)_")
_FIXED_DIGITS = re.compile(r"0+(\.0+)?")
_DATES = {"date": "yyyy-mm-dd", "time": "hh:mm:ss", "timedelta": "[h]:mm:ss"}
_DATES |= dict.fromkeys(["datetime", "Timestamp"], "yyyy-mm-dd hh:mm:ss")

Sheets = Iterator[tuple[str, Iterator[list[Any]], Iterator[tuple[int, int, int]]]]
"""Each one's name, its rows, and its merged ranges as (first row, column from 0, last row)."""


def read_workbook(stream: Any, layouts: list[Layout]) -> Iterator[Table]:
    headed, filled, heads = {}, {}, []
    for name, rows, merges in _xlsx(stream) if stream.peek(2)[:2] == b"PK" else _xls(stream):
        first = list(islice(rows, HEADER_SEARCH_ROWS))
        heads += (head := list(map(strings, first)))
        if (position := find_header(head, layouts)) is not None:
            headed[name] = chain(first, rows), merges, head, position + 1
        elif any(map(any, head)) and not layouts[0].header:
            filled[name] = chain(first, rows), merges, head, 0
    if not (found := headed or filled):
        raise missing_columns(heads, layouts[0])
    if len(found) > 1:
        raise CeclcnnError(f"the sheets {listed([*found])} all have the columns; hide all but one")
    ((body, merges, head, start),) = found.values()
    names = head[start - 1] if start else numbered(max(map(len, head)))
    return batched(names, _data(body, merges, start, names), sum(map(any, head[:start][:-1])))


def _data(rows: Iterator[list[Any]], merges: Any, start: int, names: list[str]) -> Iterator[Row]:
    """The rows below `start`. A cell to the right of the header adds a column to `names`."""
    bottoms = {(top, place): bottom for top, place, bottom in merges if start < top < bottom}
    merged: dict[int, tuple[int, object]] = {}
    last = start
    for number, cells in enumerate(islice(rows, start, None), start + 1):
        if cells.count(None) == len(cells):
            continue
        # Empty rows count only above a filled one: formatting alone leaves many at the end.
        yield from zip(range(last + 1, number), repeat([None] * len(names)), repeat(0))
        last = number
        names += [""] * (len(cells) - len(names))
        cells += [None] * (len(names) - len(cells))
        # A merged range holds its value once, and shows it beside each row that has any other.
        for place, value in enumerate(cells) if bottoms else ():
            if (number, place) in bottoms:
                merged[place] = bottoms[number, place], value
            elif place in merged and merged[place][0] >= number:
                cells[place] = merged[place][1]
        yield number, cells, sum(map(length_hint, cells))


def _xls(stream: IO[bytes]) -> Sheets:
    book = CalamineWorkbook.from_filelike(stream)
    for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        grid = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        rows = ([Cell(v.value) if type(v) is CellError else _shown(v) for v in row] for row in grid)
        yield name, rows, ((top + 1, x, end + 1) for (top, x), (end, _) in sheet.merged_cell_ranges)


def _xlsx(stream: IO[bytes]) -> Sheets:
    archive = ZipFile(stream)
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise CeclcnnError(f"it unpacks to {size:,} bytes and the limit is {MAX_UNPACKED_BYTES:,}")
    markup = (archive.open(name) for name in archive.namelist() if name.endswith((".xml", ".rels")))
    if any(b"<!DOCTYPE" in part.read(1 << 16).replace(b"\0", b"") for part in markup):
        raise CeclcnnError("it declares XML entities, which Excel never does; save it again")
    # openpyxl reads Strict Open XML only under the usual namespaces.
    if _STRICT.search(archive.read("_rels/.rels")):
        with ZipFile(stream := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                usual = rb"schemas.openxmlformats.org/\1/2006/"
                copy.writestr(name, _STRICT.sub(usual, archive.read(name)))
    for sheet in _load(stream, results=True).worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(sheet, stream), _merges(sheet)


def _load(stream: IO[bytes], *, results: bool) -> Any:
    book = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs declare a smaller range than they fill
    return book


def _rows(sheet: Any, stream: IO[bytes]) -> Iterator[list[Any]]:
    # A formula with no saved result looks blank. Only sheets with such cells pay for a second view.
    formulas = cache(lambda: enumerate(_load(stream, results=False)[sheet.title].values, 1))
    for number, row in enumerate(sheet.rows, 1):
        if number > MAX_SHEET_ROWS:
            raise CeclcnnError(f"it has rows past Excel's last, {MAX_SHEET_ROWS:,}; save it as CSV")
        cells = [Cell(c.value) if c.data_type == "e" else _shown(c.value, c) for c in row]
        blanks = (c for c in row if c.value is None and c.data_type == "n" and c is not EMPTY_CELL)
        if None in cells and (places := [cell.column - 1 for cell in blanks]):
            written = next(found for at, found in formulas() if at == number)
            for at in (at for at in places if written[at]):
                cells[at] = Cell(str(getattr(written[at], "text", written[at])))
        while cells and cells[-1] is None:
            cells.pop()
        yield cells


def _merges(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """They stand after the rows, and openpyxl does not give them when it streams."""
    source, rest = sheet._get_source(), b""
    while block := source.read(1 << 20):
        tags, _, rest = (rest[-1000:] + block).rpartition(b">")
        for reference in _MERGE.findall(tags) if b"mergeCell" in tags else ():
            left, top, _, bottom = openpyxl.utils.range_boundaries(reference.decode())
            yield top, left - 1, bottom


def _shown(value: Any, cell: Any = None) -> object:
    if type(value) is str:
        return _ESCAPE.sub(lambda x: chr(int(x[1], 16)), value) if "_x" in value else value or None
    # The number 1 under the format 00 is the label 01. Nothing is ever rounded away.
    if type(value) in (int, float) and cell and _FIXED_DIGITS.fullmatch(code := cell.number_format):
        padded = f"{value:0{len(code)}.{len(code.partition('.')[2])}f}"
        return Cell(padded, value, code) if float(padded) == value else value
    if type(value) is datetime and value.time() == time():
        return value.date()
    return Cell(str(value).upper(), value) if type(value) is bool else value


def write_workbook(parts: Iterator[dict[str, Any]], stream: IO[bytes]) -> None:
    with TemporaryDirectory() as folder:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet, row = book.add_worksheet(), 0
        style = cache(lambda code: book.add_format({"num_format": code}))

        def write(place: int, value: Any, text: str) -> int:
            if type(value) is Cell and value.value is not None:
                return sheet.write(row, place, value.value, style(value.number_format))
            if type(value) is Cell and text.startswith("#"):
                return sheet.write_formula(row, place, f"={text}", None, text)
            # Excel keeps 15 digits, no time zone, and no day before 1900.
            is_short = type(value) in (int, Decimal) and Decimal(f"{float(text):.15g}") == value
            if is_short or type(value) is bool or (type(value) is float and isfinite(value)):
                return sheet.write(row, place, value if type(value) is bool else float(text))
            is_date = type(value).__name__ in _DATES and getattr(value, "year", 1901) > 1900
            if is_date and not getattr(value, "tzinfo", None):
                return sheet.write_datetime(row, place, value, style(_DATES[type(value).__name__]))
            return sheet.write_string(row, place, text) if text else 0

        for part in parts:
            sheet.set_column(0, len(part) - 1, 20)  # a date in a narrow column shows as ####
            columns = [values(column, keep_dates=True) for column in part.values()]
            for cells in chain([] if row else [[*part]], zip(*columns, strict=True)):
                if any(map(write, count(), cells, strings([*cells]))):
                    most = "16,384 cells of 32,767 characters"
                    raise CeclcnnError(f"result row {row + 1} is past a sheet's {most}; write CSV")
                row += 1
        try:
            book.close()
        except exceptions.FileCreateError as error:
            raise error.args[0] from None  # the system's own error, such as a full disk
