"""A folder with one subfolder a class and one file a text, or with the parts of a Parquet table."""

from collections.abc import Iterator
from pathlib import Path

from ceclcnn.decoding import read_lines
from ceclcnn.errors import CeclcnnError, listed, located, too_long
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.progress import log
from ceclcnn.tables.cells import Row, Table, batched
from ceclcnn.tables.columns import SPLIT_NAMES, composed, fold

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def read_folder(folder: Path, encoding: str | None) -> Iterator[Table]:
    """Files lie in <class>/ or in <split>/<class>/. Those beside the subfolders are left out."""
    files = {file.relative_to(folder).as_posix(): file for file in _files_in(folder)}
    if not files:
        raise CeclcnnError("there are no files in it")
    if garbled := [name for name in files if name.encode(errors="replace").decode() != name]:
        raise CeclcnnError(f"the names {listed(garbled)} are not UTF-8; rename them")
    parts = [name for name in files if name.lower().endswith(".parquet")]
    is_table = 2 * len(parts) >= sum(not name.startswith("_") for name in files) and parts
    names = parts if is_table else [name for name in files if "/" in name] or list(files)
    if others := sorted(name for name in files.keys() - set(names) if not name.startswith("_")):
        log.warning("%s: left out %s", folder, listed(others))
    if is_table:  # by length, so that part.10 follows part.9
        from ceclcnn.tables.parquet import read_parquet  # slow to import

        return read_parquet({name: files[name] for name in sorted(parts, key=len)})
    splits = {n: SPLIT_NAMES.get(fold(n.split("/")[0])) for n in names if n.count("/") > 1}
    if (strays := [name for name in names if not splits.get(name)]) and "train" in splits.values():
        raise CeclcnnError(f"all but {listed(strays)} lie in <split>/<class>/; move those")
    roles = ["label"] if strays else ["split", "label"]

    def rows() -> Iterator[Row]:
        for name in names:
            with located(name), files[name].open("rb") as stream:
                if files[name].stat().st_size > 4 * MAX_TEXT_CHARACTERS:
                    raise too_long("the text")
                text = "".join(read_lines(stream, encoding)).rstrip("\r\n")
            places = composed(name).split("/")[:-1] or [""]  # as it was typed, not as stored
            yield name, (name, *places[: len(roles)], text), len(text)

    return batched(["file", *roles, "text"], rows())


def is_hidden(name: str) -> bool:
    return any(part.startswith(".") or part.lower() in _SYSTEM_FILES for part in name.split("/"))


def _files_in(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed unless they lead back up, and a broken one is kept, to be reported."""
    above = (*above, folder.resolve())
    for path in sorted(path for path in folder.iterdir() if not is_hidden(path.name)):
        if path.is_file() or not path.exists():
            yield path
        elif path.is_dir() and path.resolve() not in above:
            yield from _files_in(path, above)
