"""Result tables, written a batch at a time in the format that a file's suffix names.

Lines are assembled column by column in Arrow, so no Python code runs for each cell of a CSV.
"""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import accumulate, chain, tee
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ceclcnn.errors import CeclcnnError, listed
from ceclcnn.limits import MAX_SHEET_ROWS
from ceclcnn.outputs import is_stream, replacing
from ceclcnn.tables.batches import Batch
from ceclcnn.tables.cells import as_json, strings
from ceclcnn.tables.parquet import write_parquet

# A spreadsheet runs a cell that starts so, even after spaces; Japanese Excel also in full width.
_FORMULA = r"^(?:[\t\r]|[\s\p{Z}]*[-=+@－＝＋＠])"
_NUMBER_OR_SIGNS = r"^ *(?:[-+]?(?:\d+(?:,\d{3})*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?|[-+－＋/]+) *$"
# Semicolons and tabs are quoted too: a spreadsheet that splits there would start a new cell.
_NEEDS_QUOTES = '[",;\t\r\n]'
_UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".zip", ".gz", ".bz2", ".xz")


def write_results(
    batches: Iterable[Batch], answer: Callable[[list[str]], Any], path: Path | None, *, jsonl: bool
) -> None:
    """The input's rows, each followed by the columns that `answer` gives for the texts."""
    if path and path.suffix.lower() == ".xlsx" and not jsonl:
        batches, ahead = tee(batches)  # so that too many rows are refused before any work
        if any(n >= MAX_SHEET_ROWS for n in accumulate(len(batch.rows) for batch in ahead)):
            raise CeclcnnError(f"a sheet holds only {MAX_SHEET_ROWS:,} rows; write CSV or Parquet")
    frames = (with_columns(rows, answer(wanted["text"].tolist())) for rows, wanted, _ in batches)
    write_table(frames, path, jsonl=jsonl)


def write_table(frames: Iterable[pd.DataFrame], path: Path | None, *, jsonl: bool = False) -> None:
    """With no `path`, to standard output. A suffix that names no format gets CSV."""
    suffix = ".jsonl" if jsonl else path.suffix.lower() if path else ""
    if suffix in _UNWRITTEN:
        raise CeclcnnError(f"results go to .csv, .tsv, .xlsx, .parquet or .json(l), not {suffix}")
    with ExitStack() as stack:
        stream: IO[bytes] = sys.stdout.buffer
        if path:
            stream = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        if suffix in (".jsonl", ".ndjson"):
            stream.writelines(text + b"\n" for text in _json_objects(frames, "\n"))
        elif suffix == ".json":
            texts = _json_objects(frames, ",\n")
            rest = (b",\n" + text for text in texts)
            stream.writelines(chain([b"[", next(texts, b"")], rest, [b"]\n"]))
        elif suffix == ".parquet":
            write_parquet(_alike(frames), stream)
        elif suffix == ".xlsx":
            from ceclcnn.tables.workbook import write_workbook  # slow to import

            write_workbook(_alike(frames), stream)
        else:
            if path and not is_stream(path):
                stream.write(codecs.BOM_UTF8)  # or Excel would read it in the local encoding
            write_csv(frames, stream, "\t" if suffix in (".tsv", ".tab") else ",")
        stream.flush()


def write_csv(frames: Iterable[pd.DataFrame], stream: IO[bytes], delimiter: str = ",") -> None:
    """One header, then every frame's rows. A cell that would be a formula gets a leading '."""
    for count, frame in enumerate(_alike(frames)):
        if not count:
            names = _csv_cells(pd.Series(frame.columns)).to_pylist()
            stream.write(f"{delimiter.join(names)}\n".encode())
        cells = [_csv_cells(values) for _, values in frame.items()]
        lines = _concatenated(pc.binary_join_element_wise(*cells, delimiter), "\n")
        stream.writelines([lines.as_buffer(), b"\n"] if len(frame) else [])


def _json_objects(frames: Iterable[pd.DataFrame], separator: str) -> Iterator[bytes]:
    for frame in filter(len, map(_renamed, frames)):
        members = [_joined(f"{as_json(name)}:", _json_values(v)) for name, v in frame.items()]
        objects = _joined("{", pc.binary_join_element_wise(*members, ","), "}")
        yield _concatenated(objects, separator).as_buffer().to_pybytes()


def unguarded(cell: str) -> str:
    """A cell of `write_csv` without the ' that keeps it from being a formula."""
    guarded = cell.startswith("'") and pc.match_substring_regex(cell[1:], _FORMULA).as_py()
    return cell[1:] if guarded else cell


def with_columns(frame: pd.DataFrame, added: dict[str, object]) -> pd.DataFrame:
    """`frame`, then the `added` columns. An input column of the same name becomes input_<name>."""
    taken, names = {*frame.columns, *added}, list(frame.columns)
    for place in (place for place, name in enumerate(frame.columns) if name in added):
        while names[place] in taken:
            names[place] = f"input_{names[place]}"
    # Values go by position: a Series brings an index of its own, which is not the file's rows.
    results = pd.DataFrame(added).set_axis(frame.index)
    return pd.concat([frame.set_axis(names, axis="columns"), results], axis="columns")


def _renamed(frame: pd.DataFrame) -> pd.DataFrame:
    """Repeated names are numbered, since JSON and most CSV readers would keep only one."""
    given, names = set(frame.columns), dict[str, None]()
    for name in frame.columns:
        unique, count = name, 1
        while unique in names or (count > 1 and unique in given):
            count += 1
            unique = f"{name}_{count}"
        names[unique] = None
    return frame.set_axis(list(names), axis="columns")


def _alike(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """For formats that name their columns once, at the start."""
    header: list[str] = []
    for frame in map(_renamed, frames):
        header = header or list(frame)
        if changed := sorted({*header} ^ {*frame}):
            raise CeclcnnError(f"only some rows have {listed(changed)}; write JSON Lines instead")
        yield frame[header]


def _csv_cells(column: pd.Series) -> pa.Array:
    cells = strings(column)
    if column.dtype.kind not in "biuf" and _holds(cells, "[-=+@－＝＋＠\t\r]"):
        is_formula = pc.match_substring_regex(cells, _FORMULA)
        if pc.any(is_formula).as_py():
            is_formula = pc.and_not(is_formula, pc.match_substring_regex(cells, _NUMBER_OR_SIGNS))
            cells = pc.if_else(is_formula, _joined("'", cells), cells)
    if _holds(cells, _NEEDS_QUOTES):
        quoted = _joined('"', pc.replace_substring(cells, '"', '""'), '"')
        cells = pc.if_else(pc.match_substring_regex(cells, _NEEDS_QUOTES), quoted, cells)
    return cells


def _json_values(column: pd.Series) -> pa.Array:
    """Each value in its own type, where JSON has it. A number that is not finite becomes null."""
    cells, kind = strings(column), pd.api.types.infer_dtype(column, skipna=False)
    if column.dtype.kind in "biuf" or kind == "integer":
        return pc.if_else(pc.is_in(cells, pa.array(["", "inf", "-inf"])), "null", cells)
    is_text = kind == "string" and (column.dtype == object or not column.hasnans)
    if is_text and not _holds(cells, r'["\\\x00-\x1f]'):
        return _joined('"', cells, '"')
    return pa.array(map(as_json, column.tolist(), cells.to_pylist()), pa.string())


def _joined(*parts: "pa.Array | str") -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _holds(cells: pa.Array, characters: str) -> bool:
    return bool(pc.match_substring_regex(_concatenated(cells, ""), characters).as_py())


def _concatenated(lines: pa.Array, separator: str) -> pa.Scalar:
    whole = pa.ListArray.from_arrays([0, len(lines)], pa.chunked_array(lines).combine_chunks())
    return pc.binary_join(whole, separator)[0]
