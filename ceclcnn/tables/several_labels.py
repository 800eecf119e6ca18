"""Several labels a text: from a list, from 0/1 columns, or from a cell with a separator."""

import ast
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import compress
from typing import Any

from ceclcnn.errors import CeclcnnError, listed, shown
from ceclcnn.tables.columns import fold

_MARKS = dict.fromkeys(["true", "yes", "○", "◯", "〇", "✓"], True)
_MARKS |= dict.fromkeys(["", "false", "no", "×"], False)
_SEPARATORS = ",;|、，；｜/／・\n "
_LONGEST_LIST = 100_000


def ticked(columns: list[list[str]], names: Sequence[str], numbers: Sequence[object]) -> list[str]:
    """For each row, the names of the columns that hold a 1, as a JSON list."""
    lists = []
    for number, *cells in zip(numbers, *columns, strict=True):
        if None in (marks := list(map(_mark, cells))):
            found = f"{names[marks.index(None)]!r} holds {shown(cells[marks.index(None)])}"
            raise CeclcnnError(f"row {number}: {found}; several label columns must hold 0 or 1")
        lists.append(json.dumps(list(compress(names, marks))))
    return lists


def label_lists(cells: list[str], separator: str | None, *, several: bool) -> tuple[Any, bool]:
    """The labels of each of these distinct cells, and whether texts have several."""
    lists = {cell: each for cell in cells if (each := _as_list(cell)) is not None}
    if separator == "":
        return [[cell] for cell in cells], False
    if several or separator or any(len(each) != 1 for each in lists.values()):
        return [lists.get(c, c.split(separator) if separator else [c]) for c in cells], True
    # A list of one name is that name, but [1] may be a label as it stands.
    return [lists.get(c, [c]) if c.startswith(('["', "['")) else [c] for c in cells], False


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


@lru_cache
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
