"""Which reader a file gets: by the option, else its first bytes, its suffix or its first line."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ceclcnn.decoding import read_lines, standard_input
from ceclcnn.errors import CeclcnnError, listed, shown
from ceclcnn.limits import HEADER_SEARCH_ROWS, MAX_UNPACKED_BYTES
from ceclcnn.progress import log
from ceclcnn.table_options import TextOptions
from ceclcnn.tables.cells import Table, batched
from ceclcnn.tables.columns import Layout
from ceclcnn.tables.delimited import DELIMITERS, locate_header, read_delimited
from ceclcnn.tables.folder import is_hidden, read_folder
from ceclcnn.tables.lines import FASTTEXT_LABEL, fasttext_rows, read_json

FORMATS = (*DELIMITERS, "jsonl", "parquet", "xlsx", "fasttext", "lines")
_BY_SUFFIX = {f".{format}": format for format in ("csv", "tsv", "jsonl", "parquet", "xlsx")}
_BY_SUFFIX |= {".tab": "tsv", ".ndjson": "jsonl", ".json": "jsonl"}
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zX": lzma.open}
_HEAD_CHARACTERS = 1 << 18


def read_any(path: Path, layouts: list[Layout], options: TextOptions) -> Iterator[Table]:
    if options.format not in (None, *FORMATS):
        raise CeclcnnError(f"{options.format!r} is not a format; choose from {', '.join(FORMATS)}")
    if str(path) != "-" and path.is_dir():
        yield from read_folder(path, options.encoding)
        return
    with ExitStack() as stack:
        source: Any = standard_input() if str(path) == "-" else stack.enter_context(path.open("rb"))
        # Unlike a pipe's own, this reader's peek waits for its bytes.
        stack.callback((buffered := io.BufferedReader(source)).detach)
        stream, path = _unpacked(buffered, path)
        start, format = stream.peek(8), options.format or _BY_SUFFIX.get(path.suffix.lower())
        if start.startswith(b"%PDF-"):
            raise CeclcnnError("it is a PDF document; save its text as a text file")
        if start.startswith(b"PAR1\x15") or format == "parquet":
            from ceclcnn.tables.parquet import read_parquet  # slow to import

            yield from read_parquet({"": _seekable(stream)})
        elif start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or format == "xlsx":
            from ceclcnn.tables.workbook import read_workbook  # slow to import

            yield from read_workbook(_seekable(stream), layouts)
        else:
            yield from _read_text(read_lines(stream, options.encoding), layouts, format)


def _unpacked(stream: Any, path: Path) -> tuple[Any, Path]:
    """The file within a compressed file or a zip that is no workbook, and its name."""
    start = stream.peek(8)
    for signature, unpack in _UNPACKERS.items():
        if start.startswith(signature):
            return unpack(stream), Path(path.stem)
    if not start.startswith(b"PK\3\4"):
        return stream, path
    stream = _seekable(stream)
    archive = zipfile.ZipFile(stream)
    files = [name for name in archive.namelist() if name[-1:] != "/" and not is_hidden(name)]
    if "[Content_Types].xml" in files:
        stream.seek(0)
        return stream, path
    if len(files) != 1:
        raise CeclcnnError(f"the zip holds {len(files)} files, not one: {listed(files)}; unpack it")
    return archive.open(files[0]), Path(files[0])


def _seekable(stream: IO[bytes]) -> IO[bytes]:
    """Zips and Parquet keep their index at the end, so only a plain file can stay on disk."""
    if isinstance(stream, io.BufferedReader) and stream.seekable():
        return stream
    content = stream.read(MAX_UNPACKED_BYTES + 1)
    if len(content) > MAX_UNPACKED_BYTES:
        raise CeclcnnError(f"it is over {MAX_UNPACKED_BYTES:,} bytes; save it as a plain file")
    return io.BufferedReader(io.BytesIO(content))


def _read_text(lines: Iterator[str], layouts: list[Layout], format: str | None) -> Iterator[Table]:
    head, room = list[str](), _HEAD_CHARACTERS
    while room >= 0 and len(head) < HEADER_SEARCH_ROWS and (line := next(lines, "")):
        head.append(line)
        room -= len(line)
    # Excel's way to state the delimiter. It does not show that line, nor count it.
    stated = re.fullmatch(r'"?sep=([^"\r\n])"?[,;\s]*', head[0], re.I) if head else None
    if stated and format in (None, *DELIMITERS):
        head, format = head[1:], format or "csv"
    lines = chain(head, lines)
    head = [line[:_HEAD_CHARACTERS] for line in head]
    format = format or _format_of(head, layouts)
    if format == "jsonl":
        return read_json(lines, layouts)
    if format == "fasttext":
        return batched(["label", "text"], fasttext_rows(lines))
    if format == "lines":
        rows = ((at, (line.rstrip("\r\n"),), len(line)) for at, line in enumerate(lines, 1))
        return batched(layouts[-1].names[:1], rows)
    return read_delimited(head, lines, layouts, format, stated[1] if stated else DELIMITERS[format])


def _format_of(head: list[str], layouts: list[Layout]) -> str:
    filled = [line for line in head if line.strip()]
    first, trained, marks = "".join(filled[:1]), layouts[0], DELIMITERS["tsv"]
    if re.match(r'\s*(\[\s*)?\{\s*"', "".join(filled[:3])):
        return "jsonl"
    if FASTTEXT_LABEL.search(first):
        return "fasttext"
    # A first line that names only some of the columns is a header too, and lacks the others.
    some = [Layout({name: [name]}, trained.header) for name in trained.names]
    header = locate_header(head, layouts, marks) or locate_header([first], some, marks)
    regular = [mark for mark in ",\t" if filled and all(mark in line for line in filled)]
    has_tabs = header.delimiter == "\t" if header else "\t" in first
    may_be_lines = len(layouts[-1].names) == 1 and not layouts[-1].names[0].isdecimal()
    # Commas are common in plain lines, so they make columns only if the user said --no-header.
    is_split = "\t" in regular or (regular and trained.widths is None)
    # Among plain lines, one that happens to read "text" must not hide those above it.
    is_table = not header.title_rows if header else is_split and not trained.header
    if is_table or not may_be_lines:
        return "tsv" if has_tabs else "csv"
    if header and len(header.names) > 1:
        cause = f"row {header.row} may be a header below a title, or one more line of text"
        raise CeclcnnError(f"{cause}; say which with --format csv or --format lines")
    if (len(filled) > 1 and regular) or (trained.widths is not None and re.search("[,\t]", first)):
        cause = f"the first ({shown(first.strip())}) names no column {listed(trained.names)}"
        log.warning("reading each whole line as a text, since %s; see --format", cause)
    return "lines"
