"""Excel workbooks, in and out. The one visible sheet with the wanted columns is read, as shown."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import chain, islice
from math import isfinite
from operator import length_hint
from tempfile import TemporaryDirectory
from typing import IO, Any

import pandas as pd
from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum
from xlsxwriter import Workbook, exceptions
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from ceclcnn.errors import CeclcnnError, listed
from ceclcnn.limits import HEADER_SEARCH_ROWS, MAX_SPARSE_CELLS, MAX_UNPACKED_BYTES
from ceclcnn.tables.cells import Cell, Row, as_text, frames, strings
from ceclcnn.tables.columns import Layout, find_header, missing_columns, numbered

_FIXED_DIGITS = re.compile(r"0+(\.0+)?")
_DATES = {date: "yyyy-mm-dd", **dict.fromkeys([datetime, pd.Timestamp], "yyyy-mm-dd hh:mm:ss")}
_DATES |= {time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_Notes = dict[int, dict[int, str]]
"""By row and column, a format such as 00, or a formula that has no saved result."""


def read_workbook(stream: IO[bytes], layouts: list[Layout]) -> Iterator[pd.DataFrame]:
    archive = zipfile.ZipFile(stream) if stream.read(2) == b"PK" else None  # .xls is no zip
    parts = archive.infolist() if archive else []
    if (size := sum(part.file_size for part in parts)) > MAX_UNPACKED_BYTES:
        raise CeclcnnError(f"it unpacks to {size:,} bytes and the limit is {MAX_UNPACKED_BYTES:,}")
    markup = (archive.open(p) for p in parts if archive and p.filename.endswith((".xml", ".rels")))
    if any(b"<!DOCTYPE" in part.read(1 << 16).replace(b"\0", b"") for part in markup):
        raise CeclcnnError("it declares XML entities, which Excel never does; save it again")
    stream.seek(0)
    try:
        sheet, notes, head, start = _chosen_sheet(stream, archive, layouts)
    except CeclcnnError:
        raise
    except (CalamineError, etree.LxmlError, LookupError, AttributeError, ValueError) as error:
        raise CeclcnnError(f"it is damaged, locked, too large or no workbook ({error})") from None
    names = head[start - 1] if start else numbered(len(head[0]))
    return frames(names, _rows(sheet, start, notes), sum(map(any, head[:start][:-1])))


def _chosen_sheet(stream: IO[bytes], archive: Any, layouts: list[Layout]) -> tuple[Any, ...]:
    """The sheet, its notes, its first rows as text, and the position of its first row of data."""
    book, headed, filled, heads = CalamineWorkbook.from_filelike(stream), {}, {}, []
    for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
        notes = _notes(archive, name) if archive else {}
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        rows = sheet.to_python(skip_empty_area=False, nrows=HEADER_SEARCH_ROWS)
        heads += (head := [list(map(as_text, cells)) for cells in rows])
        if (position := find_header(head, layouts)) is not None:
            headed[name] = sheet, notes, head, position + 1
        elif head and not layouts[0].header:
            filled[name] = sheet, notes, head, 0
    if not (found := headed or filled):
        raise missing_columns(heads, layouts[0])
    if len(found) > 1:
        raise CeclcnnError(f"the sheets {listed([*found])} all have the columns; hide all but one")
    return found.popitem()[1]


def _notes(archive: zipfile.ZipFile, name: str) -> _Notes:
    """What Calamine does not tell of a sheet. It would hold each empty cell, so those count."""

    def elements(part: str, tag: str) -> Iterator[Any]:
        with suppress(KeyError), archive.open("xl/" + part.removeprefix("/xl/")) as source:
            for _, found in etree.iterparse(source, tag="{*}" + tag, resolve_entities=False):
                yield found
                found.clear()

    links = {e.get("name"): e.xpath("@*[local-name()='id']") for e in elements("workbook.xml", "*")}
    parts = {e.get("Id"): e.get("Target") for e in elements("_rels/workbook.xml.rels", "*")}
    codes = {e.get("numFmtId"): e.get("formatCode", "") for e in elements("styles.xml", "numFmt")}
    uses = [style.get("numFmtId") for e in elements("styles.xml", "cellXfs") for style in e]
    styles = [codes.get(use, "0.00" if use == "2" else "") for use in uses]  # 2 is built in
    fixed = {str(at): style for at, style in enumerate(styles) if _FIXED_DIGITS.fullmatch(style)}
    notes: _Notes = defaultdict(dict)
    number = height = width = count = 0
    for row in elements(parts[links[name][0]], "row"):
        number, place = int(row.get("r", number + 1)), -1
        if (last := next(filter(len, reversed(row)), None)) is not None:
            right = xl_cell_to_rowcol(last.get("r"))[1] + 1 if last.get("r") else len(row)
            height, width, count = max(height, number), max(width, right), count + len(row)
        for cell in row if fixed or row.find("*/{*}f") is not None else ():
            place = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else place + 1
            value, formula = cell.findtext("{*}v"), cell.findtext("{*}f")
            if value and cell.get("s", "0") in fixed:
                notes[number][place] = fixed[cell.get("s", "0")]
            elif formula is not None and not value and (value, cell.get("t")) != ("", "str"):
                notes[number][place] = f"={formula}"
    if height * width > max(MAX_SPARSE_CELLS, 20 * count):
        corner = xl_rowcol_to_cell(height - 1, width - 1)
        raise CeclcnnError(f"the sheet {name!r} is nearly empty up to {corner}; delete stray cells")
    return notes


def _rows(sheet: Any, start: int, notes: _Notes) -> Iterator[Row]:
    indent, width = [None] * sheet.start[1], sheet.end[1] + 1
    merges = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merges[top + 1].append((left, bottom + 1))
    merged: dict[int, tuple[int, object]] = {}
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), start, None)
    for number in range(start + 1, max([sheet.end[0] + 1, *notes]) + 1):
        cells = indent + next(rows, [None] * sheet.width)
        if number in notes or not {CellError, bool}.isdisjoint(map(type, cells)):
            cells = [_as_shown(value, number, at, notes) for at, value in enumerate(cells)]
        # A merged range holds its value once, and shows it beside each row that has any other.
        if merged and cells.count(None) < width:
            merged = {at: merge for at, merge in merged.items() if merge[0] >= number}
            cells = [merged[at][1] if at in merged else value for at, value in enumerate(cells)]
        merged |= {at: (bottom, cells[at]) for at, bottom in merges.get(number, ()) if at < width}
        yield number, cells, sum(map(length_hint, cells))


def _as_shown(value: Any, number: int, at: int, notes: _Notes) -> object:
    note, place = notes.get(number, {}).get(at, ""), xl_rowcol_to_cell(number - 1, at)
    if isinstance(value, CellError) or note.startswith("="):
        return Cell(getattr(value, "value", note), place)
    # The number 1 under the format 00 is the label 01. Nothing is ever rounded away.
    if note and type(value) in (int, float):
        padded = f"{value:0{len(note)}.{len(note.partition('.')[2])}f}"
        return Cell(padded, place, value, note) if float(padded) == value else value
    return Cell(str(value).upper(), place, value) if type(value) is bool else value


def write_workbook(frames: Iterator[pd.DataFrame], stream: IO[bytes]) -> None:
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
            is_date = type(value) in _DATES and getattr(value, "year", 1901) > 1900
            if is_date and not getattr(value, "tzinfo", None):
                return sheet.write_datetime(row, place, value, style(_DATES[type(value)]))
            return sheet.write_string(row, place, text) if text else 0

        for frame in frames:
            sheet.set_column(0, frame.shape[1] - 1, 20)  # a date in a narrow column shows as ####
            cells = [zip(v, strings(v).to_pylist(), strict=True) for _, v in frame.items()]
            header = [] if row else [(1, *zip(frame, frame, strict=True))]
            for number, *pairs in chain(header, zip(frame.index, *cells, strict=True)):
                if any(write(place, *pair) for place, pair in enumerate(pairs)):
                    most = "16,384 cells of 32,767 characters"
                    raise CeclcnnError(f"row {number} is past a sheet's {most}; write CSV instead")
                row += 1
        try:
            book.close()
        except exceptions.FileCreateError as error:
            raise error.args[0] from None  # the system's own error, such as a full disk
