"""Which columns are wanted, and how they are found in a file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ceclcnn.errors import CeclcnnError, listed
from ceclcnn.progress import log
from ceclcnn.table_options import TextOptions

SPLIT_NAMES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
SPLIT_NAMES |= dict.fromkeys(["val", "dev", "valid", "validation"], "val")
# What pasting leaves behind. A joiner before an emoji is part of the picture, and stays.
_ZERO_WIDTH = re.compile(
    "[\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    "|\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])"
)


class Layout(NamedTuple):
    """The columns that a file must have for each role, such as {"text": ["件名", "本文"]}."""

    roles: dict[str, Sequence[str]]
    header: bool = True

    @property
    def names(self) -> list[str]:
        return [name for names in self.roles.values() for name in names]


def layouts_of(
    options: TextOptions, roles: Sequence[str], remembered: TextOptions | None = None
) -> list[Layout]:
    """The layouts to try in turn: that of a model's training file, then the usual one."""
    given = {role: getattr(options, f"{role}_column") for role in roles}
    known = {role: getattr(remembered, f"{role}_column", None) or [role] for role in roles}
    usual = Layout({role: given[role] or [role] for role in roles}, not options.no_header)
    trained = Layout({role: given[role] or known[role] for role in roles}, usual.header)
    if remembered and remembered.no_header and all(map(str.isdecimal, trained.names)):
        trained = trained._replace(header=False)
    return [trained] if trained.roles == usual.roles else [trained, usual]


def trimmed(label: str) -> str:
    """Without what cannot be seen; macOS, for one, stores デ as テ and a mark."""
    return unicodedata.normalize("NFC", _ZERO_WIDTH.sub("", label)).strip()


def fold(name: str) -> str:
    """`name` without regard to case, width and surrounding space."""
    return trimmed(unicodedata.normalize("NFKC", name[:1000])).casefold()


def find_column(names: Iterable[str], wanted: str) -> int:
    """The position of the column that `wanted` means. An exact match wins over a loose one."""
    names = list(names)
    loose = [position for position, name in enumerate(names) if fold(name) == fold(wanted)]
    if not (matches := [position for position in loose if names[position] == wanted] or loose):
        raise missing_columns([names], [Layout({wanted: [wanted]})])
    if len(matches) > 1:
        raise CeclcnnError(f"{len(matches)} columns are named {wanted!r}; rename all but one")
    return matches[0]


def absent(names: Iterable[str], required: Sequence[str]) -> list[str]:
    present = set(map(fold, names))
    return [name for name in required if fold(name) not in present]


def fitting_layout(names: Sequence[str], layouts: Sequence[Layout]) -> Layout:
    for layout in layouts:
        if not absent(names, layout.names):
            return layout
    raise missing_columns([names], layouts)


def find_header(head: Sequence[Sequence[str]], layouts: Sequence[Layout]) -> int | None:
    """The position of the first row that names every column of a layout."""
    for position, cells in enumerate(head):
        for layout in layouts:
            # Further down, numbers such as 1 and 2 are an id and a label, not a header.
            may_be_header = position == 0 or not all(map(str.isdecimal, layout.names))
            if layout.header and may_be_header and not absent(cells, layout.names):
                return position
    return None


def note_titles(count: int) -> None:
    if count:
        log.warning("skipped %d row(s) above the header", count)


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def missing_columns(head: Sequence[Sequence[str]], layouts: Sequence[Layout]) -> CeclcnnError:
    """The error for a file with no fitting header. It lists the row that is most like one."""
    required = layouts[0].names
    rows = [names for cells in head if (names := [cell for cell in cells if cell.strip()])]
    if not rows:
        return CeclcnnError("there is nothing in it")
    names = min(rows, key=lambda names: (len(absent(names, required)), -len(names)))
    return CeclcnnError(
        f"there is no column {listed(absent(names, required) or required)}; the columns are "
        f"{listed(names)}. Say which to use; with no header row, pass --no-header and their numbers"
    )
