"""Files are written whole or not at all, and never over a user's own."""

import errno
import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ceclcnn.errors import CeclcnnError

_MODEL_MARK = b'\0\0\0\0{"__metadata__":{"ceclcnn"'
# Pages from before release 0.3.0 name no generator, and are known by their style.
_PAGE_MARKS = (b'<meta name="generator" content="ceclcnn">', b"<style>\n:root { --ink: #20242b;")


def refuse_to_overwrite(
    output: Path | None, *inputs: Path | None, unless: Callable[[Path], bool]
) -> None:
    """An output may replace an empty file, or an earlier output, which `unless` recognises."""
    if output is None or not output.is_file() or not output.stat().st_size:
        return
    if any(path and path.exists() and output.samefile(path) for path in inputs):
        raise CeclcnnError(f"{output} is one of the input files; choose another name")
    if not is_stream(output) and not unless(output):
        cause = f"{output} exists and is not an earlier output of this command"
        raise CeclcnnError(f"{cause}; choose another name, or delete it first")


def is_model(path: Path) -> bool:
    """Only the first bytes count, so that a model which is damaged or cut short is one too."""
    with path.open("rb") as stream:
        return len(mark := stream.read(34)[4:]) > 4 and _MODEL_MARK.startswith(mark)


def is_page(path: Path) -> bool:
    with path.open("rb") as stream:
        start = stream.read(4096)
    return start.startswith(b"<!doctype html>") and any(mark in start for mark in _PAGE_MARKS)


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe, a device, or a file that the shell has opened for this process."""
    return path.exists() and (not path.is_file() or _descriptor(path) is not None)


def _descriptor(path: Path) -> int | None:
    """1 for /dev/stdout, 3 for /dev/fd/3, and None for an ordinary file."""
    for descriptor in (1, 2, int(path.name)) if path.name.isdecimal() else (1, 2):
        with suppress(OSError, OverflowError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well.

    The scratch file exists on entry, so a path that cannot be written fails before any work.
    """
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if path.exists() and not path.is_file():
        yield path  # a pipe or device such as /dev/stdout must not be renamed over
        return
    if (descriptor := _descriptor(path)) is not None:
        # Opening it by name would empty a file that the shell is appending to.
        with TemporaryDirectory() as folder, open(descriptor, "wb", closefd=False) as stream:
            yield (scratch := Path(folder, path.name))
            with scratch.open("rb") as written:
                shutil.copyfileobj(written, stream)
        return
    target = path.resolve()
    scratch = target.with_name(f".{secrets.token_hex(4)}.partial{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch(target.stat().st_mode if target.exists() else 0o666)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        if scratch.exists():
            scratch.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False) + "\n")
