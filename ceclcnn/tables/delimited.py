"""CSV and TSV. The header settles the delimiter: it is the one that reveals the wanted columns."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.tables.columns import (
    Row,
    Table,
    find_header,
    missing_columns,
    shown,
    too_long,
)

_DELIMITERS = ",\t;|"
# A quote that stays open over this many lines, each a full row, was never meant as quoting.
_LONE_QUOTE_LINES = 20


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    row: int
    lines: int
    title_rows: int
    spaced: bool
    """A space follows each delimiter, as people type it."""


def locate_header(head: list[str], required: Sequence[str], format: str) -> Header | None:
    """The first row of `head` that names the required columns, under any delimiter."""
    found = []
    for delimiter in _delimiters(format):
        rows, ends = _head_rows(head, delimiter, spaced=True)
        position = find_header(rows, required)
        if position is None:
            continue
        lines = head[ends[position - 1] if position else 0 : ends[position]]
        names = _head_rows(lines, delimiter, spaced=False)[0][0]
        spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        titles = sum(any(cells) for cells in rows[:position])
        names = rows[position] if spaced or find_header([names], required) is None else names
        found.append(Header(names, delimiter, position + 1, ends[position], titles, spaced))
    return min(found, key=lambda header: (header.lines, -len(header.names)), default=None)


def read_delimited(
    head: list[str], lines: Iterator[str], required: Sequence[str], format: str
) -> Table:
    """`head` is a copy of the first few of `lines`."""
    header = locate_header(head, required, format)
    if header is None:
        delimiter = max(_delimiters(format), key="".join(head[:10]).count)
        raise missing_columns(_head_rows(head[:10], delimiter, spaced=True)[0], required)
    for _ in range(header.lines):
        next(lines)
    records: Iterator[list[str]]
    if format == "tsv-unquoted":
        records = (_split(line) for line in lines)
    elif header.delimiter == "\t" and format != "tsv-quoted":
        records = _tabbed(lines, header)
    else:
        records = _quoted(lines, header.delimiter, spaced=header.spaced)
    return Table(header.names, _numbered(records, header), header.title_rows)


def _delimiters(format: str) -> str:
    """In order of preference, which decides when the header has one column."""
    return {"csv": _DELIMITERS, "tsv": "\t,;|"}.get(format, "\t")


def _quoted(lines: Iterable[str], delimiter: str, *, spaced: bool) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)


def _head_rows(
    head: list[str], delimiter: str, *, spaced: bool
) -> tuple[list[list[str]], list[int]]:
    """The rows of `head`, read leniently, and the line on which each ends."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS))
    reader = csv.reader(head, delimiter=delimiter, skipinitialspace=spaced)
    rows = [(cells, reader.line_num) for cells in reader]
    return [cells for cells, _ in rows], [end for _, end in rows]


def _split(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _tabbed(lines: Iterator[str], header: Header) -> Iterator[list[str]]:
    """Excel quotes TSV cells and most other programs do not, so each row is judged by itself."""
    width, opens_quote = len(header.names), re.compile(r'(?:^|\t)"').search
    returned: deque[str] = deque()

    def is_row(line: str) -> bool:
        return width > 1 and line.count("\t") == width - 1

    def continued(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := (returned.popleft() if returned else next(lines, "")):
            taken.append(line)
            yield line
            if len(taken) == _LONE_QUOTE_LINES and all(map(is_row, taken)):
                return

    while line := (returned.popleft() if returned else next(lines, "")):
        if '"' not in line or not opens_quote(line):
            yield line.rstrip("\r\n").split("\t")
            continue
        taken = [line]
        try:
            cells = next(_quoted(continued(taken), "\t", spaced=False))
        except csv.Error as error:
            if "field limit" in str(error):
                raise
            cells = []
        if len(cells) < width or any(cells[width:]):
            cells = _split(line)
            returned.extendleft(reversed(taken[1:]))
        elif len(taken) > 1 and all(is_row(line) for line in taken if line.strip("\r\n")):
            raise csv.Error("ambiguous")
        yield cells


def _numbered(records: Iterator[list[str]], header: Header) -> Iterator[Row]:
    width = len(header.names)
    named = max(position for position, name in enumerate(header.names, 1) if name)
    number = header.row
    try:
        for number, cells in enumerate(records, header.row + 1):
            if len(cells) == width:
                yield number, cells
            elif not "".join(cells).strip("\x1a \t\u3000"):
                # With one column a blank line is an empty cell; with more it is no row at all.
                if width == 1 or len(cells) > 1:
                    yield number, [""] * width
            elif len(cells) >= named and not "".join(cells[width:]).strip():
                yield number, (cells + [""] * width)[:width]
            else:
                raise CeclcnnError(
                    f"row {number} has {len(cells)} cell(s) and the header has {width} "
                    f"(it starts {shown(cells[0])}); give every row all its cells, and put "
                    f"double quotes around a cell that holds {header.delimiter!r} or a line break"
                )
    except csv.Error as error:
        raise _quoting_error(str(error), number + 1) from None


def _quoting_error(cause: str, row: int) -> CeclcnnError:
    if "field limit" in cause:
        return too_long(f"a cell of row {row}, perhaps with an unclosed quote,")
    if cause == "ambiguous":
        return CeclcnnError(
            f"row {row} opens a quote that a later line closes, so these lines may be one row or "
            "several; say which with --format tsv-quoted or --format tsv-unquoted"
        )
    return CeclcnnError(
        f"row {row} opens a quote that does not close at the end of its cell; "
        'put quotes around the whole cell and write each quote inside it as ""'
    )
