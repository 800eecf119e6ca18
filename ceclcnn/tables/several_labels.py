"""Several labels a text: from a list, from 0/1 columns, or from a cell with a separator."""

import ast
import json
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from ceclcnn.errors import CeclcnnError, listed, shown
from ceclcnn.tables.columns import fold

_MARKS = dict.fromkeys(["true", "yes", "○", "◯", "〇", "✓"], True)
_MARKS |= dict.fromkeys(["", "false", "no", "×"], False)
_SEPARATORS = ",;|、，；｜/／・\n "
_LONGEST_LIST = 100_000


def ticked(columns: Sequence[pd.Series], names: Sequence[str]) -> list[str]:
    """For each row, the names of the columns that hold a 1, as a JSON list."""
    marks = []
    for name, column in zip(names, columns, strict=True):
        marks.append(column.map({cell: _mark(cell) for cell in column.unique()}))
        if len(others := column[marks[-1].isna()]):
            raise CeclcnnError(
                f"row {others.index[0]}: {name!r} holds {shown(others.iloc[0])}; with several "
                "label columns, each must hold 0 or 1"
            )
    named = np.array(names, dtype=object)
    return [json.dumps(named[row].tolist()) for row in np.array(marks, dtype=bool).T]


def label_lists(
    cells: list[str], separator: str | None, *, several: bool
) -> list[list[str]] | None:
    """The labels of each of these distinct cells, or None if every cell is one whole label."""
    if separator == "":
        return None
    lists = list(map(_as_list, cells))
    if not (several or separator or any(each is not None and len(each) != 1 for each in lists)):
        return None
    return [
        (cell.split(separator) if separator else [cell]) if each is None else each
        for cell, each in zip(cells, lists, strict=True)
    ]


def whole_label(cell: str) -> str:
    """A list of one name is that name, but [1] may be a label as it stands."""
    names = _as_list(cell) if cell.startswith(('["', "['")) else None
    return names[0] if names and len(names) == 1 else cell


def refuse_joined_labels(cells: list[str]) -> None:
    """`food, cooking` is one label, since its parts stand nowhere else."""
    for separator in _SEPARATORS:
        parts = {cell: set(filter(None, map(str.strip, cell.split(separator)))) for cell in cells}
        alone = {cell for cell, own in parts.items() if len(own) == 1}
        joined = [cell for cell, own in parts.items() if len(own) > 1 and own <= alone]
        if separator != " " and alone and all(map(str.isdecimal, set().union(*parts.values()))):
            # Lists of numbers have several lengths, unlike 1,000 and 1/2.
            lengths = {len(own) for own in parts.values()}
            joined += [cell for cell in cells if cell not in alone and len(lengths) > 2]
        if joined := list(dict.fromkeys(joined)):
            raise CeclcnnError(
                f"labels such as {listed(joined[:3])} look like several in one cell; if so, pass "
                f"--label-separator {separator!r}, and if each cell is one label, "
                "--label-separator ''"
            )


def _mark(cell: str) -> bool | None:
    with suppress(ValueError):
        return {0.0: False, 1.0: True}.get(float(cell))
    return _MARKS.get(fold(cell))


def _as_list(cell: str) -> list[str] | None:
    """As JSON writes one, or as pandas does into a CSV file."""
    if cell.startswith("[") and cell.endswith("]") and len(cell) < _LONGEST_LIST:
        for parse in json.loads, ast.literal_eval:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                values = parse(cell)
                if all(type(value) in (str, int, float) for value in values):
                    return list(map(str, values))
    return None
