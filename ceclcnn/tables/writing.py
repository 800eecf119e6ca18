"""Result tables, written a batch at a time as UTF-8 CSV or JSON Lines.

Rows are assembled column by column in Arrow, so no Python code runs for each cell of a CSV.
"""

import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ceclcnn.errors import CeclcnnError

# A spreadsheet runs a cell that starts so, even after spaces; Japanese Excel also in full width.
_FORMULA = r"^(?:[\t\r]|[\s\p{Z}]*[-=+@－＝＋＠])"
_NUMBER = r"^ *[-+]?(?:\d+(?:,\d{3})*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%? *$"
# Semicolons and tabs are quoted too: a spreadsheet that splits there would start a new cell.
_NEEDS_QUOTES = '[",;\t\r\n]'
_json_string = json.JSONEncoder(ensure_ascii=False).encode


def write_csv(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    """One header, then every frame's rows. A cell that would be a formula gets a leading '."""
    header = None
    for frame, names in _named(frames):
        if header is None:
            header = names
            _write_lines([_csv_cells(pa.array([name], pa.string())) for name in names], stream)
        elif names != header:
            new = ", ".join(repr(name) for name in names if name not in header)
            raise CeclcnnError(
                f"the column {new} first appears after row {frame.index[0] - 1:,}, too late for "
                "the CSV header; write JSON Lines instead"
            )
        _write_lines([_csv_cells(values) for values in _columns(frame)], stream)


def write_json_lines(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    """One object a row. Strings stay strings, and a number that is not finite becomes null."""
    for frame, names in _named(frames):
        members = [
            _joined(f"{_json_string(name)}:", _json_values(values))
            for name, values in zip(names, _columns(frame), strict=True)
        ]
        members[0] = _joined("{", members[0])
        members[-1] = _joined(members[-1], "}")
        _write_lines(members, stream)


def unguarded(cell: str) -> str:
    """A cell of `write_csv` without the ' that keeps it from being a formula."""
    guarded = cell.startswith("'") and pc.match_substring_regex(cell[1:], _FORMULA).as_py()
    return cell[1:] if guarded else cell


def with_columns(frame: pd.DataFrame, added: dict[str, object]) -> pd.DataFrame:
    """`frame`, then the `added` columns. An input column of the same name becomes input_<name>."""
    taken = {*frame.columns, *added}
    names = []
    for name in frame.columns:
        if name in added:
            while name in taken:
                name = f"input_{name}"
        names.append(name)
    # Values go by position: a Series brings an index of its own, which is not the file's rows.
    results = pd.DataFrame(added).set_axis(frame.index)
    return pd.concat([frame.set_axis(names, axis="columns"), results], axis="columns")


def _named(frames: Iterable[pd.DataFrame]) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    """Repeated names are numbered, since JSON and most CSV readers would keep only one."""
    for frame in frames:
        given, names = set(frame.columns), dict[str, None]()
        for name in frame.columns:
            unique, count = name, 1
            while unique in names or (count > 1 and unique in given):
                count += 1
                unique = f"{name}_{count}"
            names[unique] = None
        yield frame, list(names)


def _columns(frame: pd.DataFrame) -> list[pa.Array]:
    return [pa.array(values) for _, values in frame.items()]


def _is_number(values: pa.Array) -> bool:
    return pa.types.is_integer(values.type) or pa.types.is_floating(values.type)


def _csv_cells(values: pa.Array) -> pa.Array:
    cells = values.cast(pa.string()).fill_null("")
    if _is_number(values):
        return cells
    is_formula = pc.match_substring_regex(cells, _FORMULA)
    if pc.any(is_formula).as_py():
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(cells, _NUMBER))
        cells = pc.if_else(is_formula, _joined("'", cells), cells)
    needs_quotes = pc.match_substring_regex(cells, _NEEDS_QUOTES)
    if pc.any(needs_quotes).as_py():
        quoted = _joined('"', pc.replace_substring(cells, '"', '""'), '"')
        cells = pc.if_else(needs_quotes, quoted, cells)
    return cells


def _json_values(values: pa.Array) -> pa.Array:
    if _is_number(values):
        return pc.if_else(pc.is_finite(values), values.cast(pa.string()), "null").fill_null("null")
    strings = values.cast(pa.string())
    if pc.any(pc.match_substring_regex(strings, r'["\\\x00-\x1f]')).as_py():
        return pa.array(map(_json_string, strings.to_pylist()), pa.string())
    return _joined('"', strings, '"').fill_null("null")


def _joined(*parts: "pa.Array | str") -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _write_lines(columns: list[pa.Array], stream: BinaryIO) -> None:
    lines = _joined(pc.binary_join_element_wise(*columns, ","), "\n")
    stream.write(b"".join(lines.cast(pa.binary()).to_pylist()))
    stream.flush()
