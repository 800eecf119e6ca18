"""Which columns are wanted, and how they are found in a file."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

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
# NFC would also rewrite the compatibility ideographs, which tell people's names apart.
_COMPOSABLE = re.compile("[^\uf900-\ufaff\U0002f800-\U0002fa1f]+")
_USUAL_NAMES = "id text label title 本文 件名 分類 番号 ラベル テキスト 文本 标签 본문"


class Layout(NamedTuple):
    """The columns that a file must have for each role, such as {"text": ["件名", "本文"]}."""

    roles: dict[str, Sequence[str]]
    header: bool = True
    by_number: bool = False
    optional: Sequence[str] = ()
    widths: Sequence[int] | None = None
    """Where only a model's memory says that there is no header: the widths that fit, if known."""

    @property
    def names(self) -> list[str]:
        return [name for r, names in self.roles.items() if r not in self.optional for name in names]

    def names_of(self, header: Sequence[str]) -> list[str]:
        return numbered(len(header)) if self.by_number and any(header) else list(header)


def layouts_of(options: TextOptions, roles: Sequence[str], known: dict[str, Any]) -> list[Layout]:
    """The layouts to try in turn: that which a model has `known`, then the usual one."""
    if options.header and options.no_header:
        raise CeclcnnError("pass --header or --no-header, not both")
    given = {role: getattr(options, f"{role}_column") for role in roles}
    usual = Layout({role: given[role] or [role] for role in roles}, not options.no_header)
    trained = Layout({r: given[r] or known.get(f"{r}_column", [r]) for r in roles}, usual.header)
    if all(map(str.isdecimal, trained.names)) and usual.header:
        if options.header:
            return [trained._replace(by_number=True)]
        if known.get("no_header"):
            trained = trained._replace(header=False, widths=known.get("widths", []))
    return [trained] if trained.roles == usual.roles else [trained, usual]


def check_no_header(columns: Sequence[Sequence[str]], layout: Layout) -> None:
    """The top of a file's `columns` is taken to be laid out as a model's training file was."""
    first, *others = [cells for cells in zip(*columns, strict=True) if any(cells)] or [("",)]
    how = f"as in training, with no header and the text in column {listed(layout.roles['text'])}"
    way_out = "pass --header, --no-header or --format lines, and --text-column if it is another"
    if layout.widths and len(first) not in (1, *layout.widths):
        raise CeclcnnError(f"its {len(first)} columns cannot be read {how}; {way_out}")
    for name, *cells in zip(first, *others, strict=True):
        tops_numbers = name.isalpha() and len(cells) > 1 and all(map(str.isdecimal, cells))
        if tops_numbers or fold(name) in _USUAL_NAMES.split():
            raise CeclcnnError(f"it starts {listed(first)}, so it cannot be read {how}; {way_out}")
    log.warning("reading it %s; otherwise %s", how, way_out)


def trimmed(label: str) -> str:
    return _ZERO_WIDTH.sub("", label).strip()


def composed(label: str) -> str:
    """What the spellings of one label share; macOS, for one, stores デ as テ and a mark."""
    return _COMPOSABLE.sub(lambda run: unicodedata.normalize("NFC", run[0]), trimmed(label))


@lru_cache
def fold(name: str) -> str:
    """`name` without regard to case, width and surrounding space."""
    return trimmed(unicodedata.normalize("NFKC", name[:1000])).casefold()


def find_column(names: Sequence[str], wanted: str) -> int:
    """The position of the column that `wanted` means. An exact match wins over a loose one."""
    loose = [position for position, name in enumerate(names) if fold(name) == fold(wanted)]
    if not (matches := [position for position in loose if names[position] == wanted] or loose):
        raise missing_columns([names], Layout({wanted: [wanted]}, header=False))
    if len(matches) > 1:
        raise CeclcnnError(f"{len(matches)} columns are named {wanted!r}; rename all but one")
    return matches[0]


def absent(names: Sequence[str], required: Sequence[str]) -> list[str]:
    return [name for name in required if fold(name) not in map(fold, names)]


def fitting(header: Sequence[str], layouts: Sequence[Layout]) -> Layout:
    """The first layout that fits, less the optional roles that the file lacks."""
    for layout in layouts:
        if not absent(names := layout.names_of(header), layout.names):
            roles = {role: own for role, own in layout.roles.items() if not absent(names, own)}
            return layout._replace(roles=roles)
    raise missing_columns([header], layouts[0]._replace(header=False))


def find_header(head: Sequence[Sequence[str]], layouts: Sequence[Layout]) -> int | None:
    """The position of the first row that names every column of a layout."""
    for (position, cells), layout in product(enumerate(head), layouts):
        # Further down, numbers such as 1 and 2 are an id and a label, not a header.
        may_be_header = position == 0 or layout.by_number or not "".join(layout.names).isdecimal()
        if layout.header and may_be_header and not absent(layout.names_of(cells), layout.names):
            return position
    return None


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def missing_columns(head: Sequence[Sequence[str]], layout: Layout) -> CeclcnnError:
    """The error for a file with no fitting header. It lists the row that is most like one."""
    rows = [names for cells in head if (names := [cell for cell in cells if cell.strip()])]
    if not rows:
        return CeclcnnError("there is nothing in it")
    names = min(rows, key=lambda names: (len(absent(names, layout.names)), -len(names)))
    cause = f"there is no column {listed(absent(names, layout.names) or layout.names)}"
    advice = "; with no header row, pass --no-header and their numbers" * layout.header
    return CeclcnnError(f"{cause}; the columns are {listed(names)}. Say which to use{advice}")
