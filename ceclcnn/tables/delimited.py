"""CSV and TSV. The header settles the delimiter: it is the one that reveals the wanted columns."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, product, tee
from typing import Any, NamedTuple

from ceclcnn.errors import CeclcnnError, shown, too_long
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.tables.cells import Row, Table, batched
from ceclcnn.tables.columns import Layout, find_header, missing_columns, numbered

# In order of preference, which decides when the header has one column.
DELIMITERS = {"csv": ",\t;|", "tsv": "\t,;|", "tsv-quoted": "\t", "tsv-unquoted": "\t"}
# A quote that stays open over this many lines, each a full row, was never meant as quoting.
_LONE_QUOTE_LINES = 20
_UNCLOSED = 'does not close where its cell ends; quote the whole cell, and write "" for " within'
_AMBIGUOUS = "may span one row or several; say which with --format tsv-quoted or tsv-unquoted"


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    row: int = 0
    lines: int = 0
    title_rows: int = 0
    spaced: bool = False
    """A space follows each delimiter, as people type it."""


def locate_header(head: list[str], layouts: list[Layout], delimiters: str) -> Header | None:
    """The first row of `head` that names the wanted columns, under any delimiter."""
    found = []
    for delimiter, spaced in product(delimiters, (False, True)):
        reader = _reader(head, delimiter, skipinitialspace=spaced)
        rows = [(cells, reader.line_num) for cells in reader]
        if (position := find_header([cells for cells, _ in rows], layouts)) is not None:
            (names, lines), titles = rows[position], sum(any(row) for row, _ in rows[:position])
            if len(names) == 1 or not all(name[:1] == " " for name in names[1:]):
                found.append(Header(names, delimiter, position + 1, lines, titles, spaced))
    return min(found, key=lambda header: (header.lines, -len(header.names)), default=None)


def read_delimited(
    head: list[str], lines: Iterator[str], layouts: list[Layout], format: str, delimiters: str
) -> Iterator[Table]:
    """`head` is a copy of the first few of `lines`."""
    header = locate_header(head, layouts, delimiters) or _no_header(head, layouts, delimiters)
    lines = islice(lines, header.lines, None)
    if format == "tsv-unquoted":
        records = _reader(lines, header.delimiter, quoting=csv.QUOTE_NONE)
    elif header.delimiter == "\t" and format != "tsv-quoted":
        records = _tabbed(lines, len(header.names))
    else:
        records = _reader(lines, header.delimiter, strict=True, skipinitialspace=header.spaced)
    return batched(header.names, _rows(records, header), header.title_rows)


def _no_header(head: list[str], layouts: list[Layout], delimiters: str) -> Header:
    """The delimiter is a TSV's tab, or else the one that gives the most rows of one width."""
    readings = {mark: list(filter(any, _reader(head, mark))) for mark in delimiters}
    readings["\t"] = list(filter(any, _reader(head, "\t", quoting=csv.QUOTE_NONE)))

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in readings[delimiter] if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 1))

    delimiter = "\t" if delimiters[0] == "\t" else max(delimiters, key=regularity)
    if layouts[0].header or not readings[delimiter]:
        raise missing_columns(readings[delimiter][:10], layouts[0])
    return Header(numbered(regularity(delimiter)[1]), delimiter)


def _reader(lines: Iterable[str], delimiter: str, **dialect: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS))
    return csv.reader(lines, delimiter=delimiter, **dialect)


def _tabbed(lines: Iterator[str], width: int) -> Iterator[list[str]]:
    """Excel quotes TSV cells and most other programs do not, so each row is judged by itself."""

    def is_row(line: str) -> bool:
        return width > 1 and line.count("\t") == width - 1

    def noted(ahead: Iterator[str], taken: list[str]) -> Iterator[str]:
        for line in ahead:
            taken.append(line)
            yield line
            if len(taken) == _LONE_QUOTE_LINES and all(map(is_row, taken)):
                return

    while line := next(lines, ""):
        cells = line.rstrip("\r\n").split("\t")
        if '"' in line and (line[0] == '"' or '\t"' in line):
            (lines, ahead), taken = tee(lines), list[str]()
            try:
                quoted = next(_reader(noted(chain([line], ahead), taken), "\t", strict=True))
            except csv.Error as error:
                if "field limit" in str(error):
                    raise
                quoted = []
            if len(quoted) >= width and not any(quoted[width:]):
                cells, lines = quoted, ahead
                if len(taken) > 1 and all(is_row(line) for line in taken if line.strip("\r\n")):
                    raise csv.Error(_AMBIGUOUS)
        yield cells


def _rows(records: Iterator[list[str]], header: Header) -> Iterator[Row]:
    width = len(header.names)
    named = max((place for place, name in enumerate(header.names, 1) if name), default=0)
    number = header.row
    try:
        for number, cells in enumerate(records, header.row + 1):
            content = "".join(cells)
            if len(cells) == width:
                yield number, cells, len(content)
            elif not content.strip("\x1a \t\u3000"):
                # With one column a blank line is an empty cell; with more it is no row at all.
                if width == 1 or len(cells) > 1:
                    yield number, [""] * width, 0
            elif len(cells) >= named and not "".join(cells[width:]).strip():
                yield number, (cells + [""] * width)[:width], len(content)
            else:
                cause = f"row {number} has {len(cells)} cell(s) and the table has {width} column(s)"
                mend = f"put double quotes around a cell with {header.delimiter!r} or a line break"
                raise CeclcnnError(f"{cause} (it starts {shown(cells[0])}); fill it, or {mend}")
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(f"a cell of row {number + 1}, perhaps with an unclosed quote,") from None
        cause = _AMBIGUOUS if str(error) == _AMBIGUOUS else _UNCLOSED
        raise CeclcnnError(f"row {number + 1} opens a quote that {cause}") from None
