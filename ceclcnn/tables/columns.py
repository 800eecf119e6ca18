"""What each format's reader returns, and how columns are found by name."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS

HEADER_SEARCH_ROWS = 100
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "dev", "valid", "validation"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_SHOWN_CHARACTERS = 40
_SHOWN_NAMES = 30

Row = tuple[int, Sequence[str]]
"""The number that a person sees beside the row, and its cells."""


class Table(NamedTuple):
    names: list[str]
    """May grow, where a later row can bring a new column. A row has a cell for each name so far."""
    rows: Iterator[Row]
    title_rows: int = 0


def fold(name: str) -> str:
    """`name` without regard to case, width and surrounding space."""
    return unicodedata.normalize("NFKC", name[:1000]).replace("\ufeff", "").strip().casefold()


def find_column(names: Iterable[str], wanted: str) -> int | None:
    """The position of the column that `wanted` means. An exact match wins over a loose one."""
    names = list(names)
    loose = [position for position, name in enumerate(names) if fold(name) == fold(wanted)]
    matches = [position for position in loose if names[position] == wanted] or loose
    if len(matches) > 1:
        raise CeclcnnError(f"{len(matches)} columns are named {wanted!r}; rename all but one")
    return matches[0] if matches else None


def column(frame: pd.DataFrame, wanted: str) -> "pd.Series[str]":
    """The column of `frame` that `wanted` means, however the file spells it."""
    position = find_column(frame.columns, wanted)
    if position is None:
        raise missing_columns([list(frame.columns)], [wanted])
    return frame.iloc[:, position]


def absent(names: Iterable[str], required: Sequence[str]) -> list[str]:
    present = set(map(fold, names))
    return [name for name in required if fold(name) not in present]


def find_header(head: Sequence[Sequence[str]], required: Sequence[str]) -> int | None:
    """The position of the first row that names every required column."""
    for position, cells in enumerate(head):
        if any(cells) and not absent(cells, required):
            return position
    return None


def missing_columns(head: Sequence[Sequence[str]], required: Sequence[str]) -> CeclcnnError:
    """The error for a file with no fitting header. It lists the row that is most like one."""
    rows = [names for cells in head if (names := [cell for cell in cells if cell.strip()])]
    if not rows:
        return CeclcnnError("there is nothing in it")
    names = min(rows, key=lambda names: (len(absent(names, required)), -len(names)))
    return CeclcnnError(
        f"there is no column {listed(absent(names, required))}; the columns are {listed(names)}. "
        "Say which to use, or add a header row"
    )


def too_long(place: str) -> CeclcnnError:
    return CeclcnnError(
        f"{place} is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters; cut it into parts"
    )


def shown(value: str) -> str:
    return repr(value if len(value) <= _SHOWN_CHARACTERS else value[:_SHOWN_CHARACTERS] + "…")


def listed(values: Sequence[str]) -> str:
    return ", ".join(map(shown, values[:_SHOWN_NAMES])) + ", …" * (len(values) > _SHOWN_NAMES)
