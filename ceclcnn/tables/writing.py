"""Result tables, written a batch at a time in the format that a file's suffix names."""

import codecs
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import accumulate, chain, repeat, tee
from pathlib import Path
from typing import IO, Any

from ceclcnn.errors import CeclcnnError, listed
from ceclcnn.limits import MAX_SHEET_ROWS
from ceclcnn.outputs import is_stream, replacing
from ceclcnn.tables.batches import Batch
from ceclcnn.tables.cells import JSON, Table, strings, values

# A spreadsheet runs a cell that starts so, even after spaces; Japanese Excel also in full width.
_NUMBER_OR_SIGNS = r"(?a: *([-+]?(\d+(,\d{3})*(\.\d*)?|\.\d+)([eE][-+]?\d+)?%?|[-+－＋/]+) *\Z)"
_FORMULA = re.compile(rf"(?=[\t\r]|\s*[-=+@－＝＋＠])(?!{_NUMBER_OR_SIGNS})")
# Semicolons and tabs are quoted too: a spreadsheet that splits there would start a new cell.
_NEEDS_QUOTES = '",;\t\r\n'
_UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".zip", ".gz", ".bz2", ".xz")


def write_results(
    batches: Iterable[Batch], answer: Callable[[list[str]], Any], path: Path | None, *, jsonl: bool
) -> None:
    """The input's rows, each followed by the columns that `answer` gives for the texts."""
    if path and path.suffix.lower() == ".xlsx" and not jsonl:
        batches, ahead = tee(batches)  # so that too many rows are refused before any work
        if any(n >= MAX_SHEET_ROWS for n in accumulate(len(each.rows.numbers) for each in ahead)):
            raise CeclcnnError(f"a sheet holds only {MAX_SHEET_ROWS:,} rows; write CSV or Parquet")
    parts = (with_columns(rows, answer(wanted["text"])) for rows, wanted, _ in batches)
    write_table(parts, path, jsonl=jsonl)


def with_columns(rows: Table, added: dict[str, Any]) -> dict[str, Any]:
    """Repeated names are numbered, since JSON and most CSV readers would keep only one."""
    columns, taken, counts = {}, {*rows.names, *added}, Counter[str]()
    for name, column in zip(rows.names, rows.columns, strict=True):
        unique = name
        while unique in columns or unique in added or (unique != name and unique in taken):
            counts[name] += 1
            unique = f"input_{unique}" if name in added else f"{name}_{counts[name] + 1}"
        columns[unique] = column
    return columns | added


def write_table(parts: Iterable[Any], path: Path | None, *, jsonl: bool = False) -> None:
    """DataFrames or dicts of columns, to `path` or standard output. An unknown suffix gets CSV."""
    suffix = ".jsonl" if jsonl else path.suffix.lower() if path else ""
    if suffix in _UNWRITTEN:
        raise CeclcnnError(f"results go to .csv, .tsv, .xlsx, .parquet or .json(l), not {suffix}")
    with ExitStack() as stack:
        scratch = path and stack.enter_context(replacing(path))
        stream = stack.enter_context(scratch.open("wb")) if scratch else sys.stdout.buffer
        if suffix in (".jsonl", ".ndjson"):
            stream.writelines(_json_lines(parts))
        elif suffix == ".json":
            texts = (lines[:-1].replace(b"\n", b",\n") for lines in _json_lines(parts) if lines)
            rest = (b",\n" + text for text in texts)
            stream.writelines(chain([b"[", next(texts, b"")], rest, [b"]\n"]))
        elif suffix == ".parquet":
            from ceclcnn.tables.parquet import write_parquet  # slow to import

            write_parquet(_alike(parts), stream)
        elif suffix == ".xlsx":
            from ceclcnn.tables.workbook import write_workbook  # slow to import

            write_workbook(_alike(parts), stream)
        else:
            if path and not is_stream(path):
                stream.write(codecs.BOM_UTF8)  # or Excel would read it in the local encoding
            write_csv(parts, stream, "\t" if suffix in (".tsv", ".tab") else ",")
        stream.flush()


def write_csv(parts: Iterable[Any], stream: IO[bytes], delimiter: str = ",") -> None:
    """One header, then every part's rows. A cell that would be a formula gets a leading '."""
    for count, part in enumerate(_alike(parts)):
        columns = list(map(_csv_cells, part.values()))
        # One join of all the cells and separators is quicker than a join for each row.
        pieces = (["", delimiter] * (len(part) - 1) + ["", "\n"]) * len(columns[0])
        for place, cells in enumerate(columns):
            pieces[2 * place :: 2 * len(part)] = cells
        header = "" if count else delimiter.join(_csv_cells([*part])) + "\n"
        stream.write((header + "".join(pieces)).encode())


def unguarded(cell: str) -> str:
    """A cell of `write_csv` without the ' that keeps it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _csv_cells(column: Any) -> list[str]:
    cells = strings(column)
    whole = "".join(cells)  # most columns need no look at each cell
    if any(sign in whole for sign in "-=+@－＝＋＠\t\r"):
        cells = ["'" + cell if _FORMULA.match(cell) else cell for cell in cells]
    if any(mark in whole for mark in _NEEDS_QUOTES):
        needs_quotes = re.compile(f"[{_NEEDS_QUOTES}]").search
        cells = ['"' + c.replace('"', '""') + '"' if needs_quotes(c) else c for c in cells]
    return cells


def _json_lines(parts: Iterable[Any]) -> Iterator[bytes]:
    for part in parts:
        members = [zip(repeat(name), values(column)) for name, column in part.items()]
        yield JSON.encode_lines(map(dict, zip(*members, strict=True)))


def _alike(parts: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """For formats that name their columns once, at the start."""
    header: list[str] = []
    for part in parts:
        header = header or list(part)
        if changed := sorted({*header} ^ {*part}):
            raise CeclcnnError(f"only some rows have {listed(changed)}; write JSON Lines instead")
        yield {name: part[name] for name in header}
