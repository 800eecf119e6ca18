"""Which reader a file gets: by the option, else its first bytes, its suffix or its first line."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from ceclcnn.errors import CeclcnnError
from ceclcnn.progress import log
from ceclcnn.tables.columns import HEADER_SEARCH_ROWS, Table, shown
from ceclcnn.tables.decoding import read_lines
from ceclcnn.tables.delimited import locate_header, read_delimited
from ceclcnn.tables.lines import (
    FASTTEXT_PREFIX,
    read_fasttext,
    read_json_lines,
    read_plain,
)

FORMATS = (
    *("csv", "tsv", "tsv-quoted", "tsv-unquoted"),
    *("jsonl", "parquet", "xlsx", "fasttext", "lines"),
)
_BY_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
_BY_SIGNATURE = {b"PK\3\4": "xlsx", b"PAR1\x15": "parquet"}
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "it is an old .xls workbook or has a password; save it as xlsx or CSV",
    b"\x1f\x8b": "it is compressed with gzip; unpack it first",
    b"%PDF-": "it is a PDF document; save its text as a text file",
}
_HEAD_CHARACTERS = 1 << 18


def open_table(
    stream: io.BufferedReader,
    suffix: str,
    required: Sequence[str],
    encoding: str | None,
    format: str | None,
) -> Table:
    if format is not None and format not in FORMATS:
        raise CeclcnnError(f"{format!r} is not a format; the formats are {', '.join(FORMATS)}")
    start = stream.peek(8)
    for signature, cause in _REFUSED.items():
        if start.startswith(signature):
            raise CeclcnnError(cause)
    signed = (name for signature, name in _BY_SIGNATURE.items() if start.startswith(signature))
    format = format or next(signed, _BY_SUFFIX.get(suffix.lower()))
    if format not in ("xlsx", "parquet"):
        return _text_table(read_lines(stream, encoding), required, format)
    # Both formats keep their index at the end, so a pipe has to be read whole.
    seekable = stream if stream.seekable() else io.BytesIO(stream.read())
    if format == "xlsx":
        from ceclcnn.tables.workbook import read_workbook

        return read_workbook(seekable, required)
    from ceclcnn.tables.parquet import read_parquet

    return read_parquet(seekable, required)


def _text_table(lines: Iterator[str], required: Sequence[str], format: str | None) -> Table:
    head, room = [], _HEAD_CHARACTERS
    for line in lines:
        head.append(line)
        room -= len(line)
        if room < 0 or len(head) == HEADER_SEARCH_ROWS:
            break
    lines = chain(head, lines)
    head = [line[:_HEAD_CHARACTERS] for line in head]
    format = format or _format_of(head, required)
    if format == "jsonl":
        return read_json_lines(lines, required)
    if format == "fasttext":
        return read_fasttext(lines)
    if format == "lines":
        return read_plain(lines, required[0] if len(required) == 1 else "text")
    return read_delimited(head, lines, required, format)


def _format_of(head: list[str], required: Sequence[str]) -> str:
    filled = [line for line in head if line.strip()]
    first = filled[0] if filled else ""
    if re.match(r'\s*\{\s*"', first):
        return "jsonl"
    if re.search(rf"(^|\s){FASTTEXT_PREFIX}", first):
        return "fasttext"
    if len(required) != 1:
        return "tsv"
    # Among plain lines, one that happens to read "text" must not hide those above it.
    header = locate_header(head, required, "tsv")
    if header and not header.title_rows:
        return "tsv" if header.delimiter == "\t" else "csv"
    if header and len(header.names) > 1:
        raise CeclcnnError(
            f"row {header.row} may be a header below a title, or one more line of text; "
            "say which with --format csv or --format lines"
        )
    for delimiter in ",\t":
        if len(filled) > 1 and all(delimiter in line for line in filled):
            log.warning(
                "reading each whole line as a text, since the first (%s) names no column %r",
                *(shown(first.strip()), required[0]),
            )
            break
    return "lines"
