"""A folder with one subfolder a class and one file a text."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.progress import log
from ceclcnn.tables.columns import SPLIT_NAMES, Row, Table, fold, listed, too_long
from ceclcnn.tables.decoding import read_lines

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def read_folder(folder: Path, encoding: str | None) -> Table:
    """Files lie in <class>/ or in <split>/<class>/. Those beside the subfolders are left out."""
    files = sorted(
        file
        for path in folder.iterdir()
        for file in (path.rglob("*") if path.is_dir() else [path])
        if file.is_file() and not any(map(_is_hidden, file.relative_to(folder).parts))
    )
    loose = [file.name for file in files if file.parent == folder]
    if 0 < len(loose) < len(files):
        log.warning("%s: left out %s, which no class folder holds", folder, listed(loose))
        files = [file for file in files if file.parent != folder]
    if not files:
        raise CeclcnnError("there are no files in it")

    names = [_readable(file.relative_to(folder).as_posix()) for file in files]
    folders = [name.split("/")[:-1] for name in names]
    has_splits = all(len(parts) > 1 and fold(parts[0]) in SPLIT_NAMES for parts in folders)
    roles = ["split", "label"] if has_splits else ["label"]

    def rows() -> Iterator[Row]:
        for number, (file, name, parts) in enumerate(zip(files, names, folders, strict=True), 1):
            try:
                yield number, (name, *(parts or [""])[: len(roles)], _text(file, encoding))
            except CeclcnnError as error:
                raise CeclcnnError(f"{name}: {error}") from None

    return Table(["file", *roles, "text"], rows())


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def _readable(name: str) -> str:
    try:
        name.encode()
    except UnicodeEncodeError:
        raise CeclcnnError(f"the name {name!r} is not UTF-8; rename it") from None
    return unicodedata.normalize("NFC", name)  # macOS stores デ as テ and a mark


def _text(file: Path, encoding: str | None) -> str:
    lines, length = [], 0
    with file.open("rb") as stream:
        for line in read_lines(stream, encoding):
            lines.append(line)
            length += len(line)
            if length > MAX_TEXT_CHARACTERS:
                raise too_long("the text")
    return "".join(lines).rstrip("\r\n")
