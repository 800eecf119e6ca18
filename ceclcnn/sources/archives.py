"""Zip and tar archives, read in memory: no member's name ever becomes a path on disk."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_UNPACKED_BYTES

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_BLOCK = 1024**2
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,  # gzip and bz2 report bad data so
    RuntimeError,  # a zip member with a password
    UnicodeDecodeError,
    OverflowError,  # an offset beyond any file
)


def members(path: Path, *, name: str | None = None) -> Iterator[tuple[str, bytes]]:
    """The name and content of each regular file. Messages call the archive `name`."""
    name = name or str(path)
    with path.open("rb") as stream:
        is_zip = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
        stream.seek(0)
        try:
            yield from _zip_members(stream, name) if is_zip else _tar_members(stream, name)
        except _DAMAGE as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise CeclcnnError(f"{name} is not a whole zip or tar archive ({cause})") from error


def _zip_members(stream: BinaryIO, name: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(stream) as archive:
        files = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        _check_size(sum(entry.file_size for entry in files), name)
        for entry in files:
            # zipfile bounds its memory for these two methods only, and only when given a size.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise CeclcnnError(f"{name} uses a compression other than deflate; pack it again")
            with archive.open(entry) as member:
                yield entry.filename, member.read(entry.file_size + 1)


def _tar_members(stream: BinaryIO, name: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=stream) as archive:
        unpacked = 0
        for entry in archive:
            unpacked += tarfile.BLOCKSIZE + max(entry.size, 0)
            _check_size(unpacked, name)
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member.read()
        # The compressor's checksum stands after the last member, and is checked once it is read.
        while block := archive.fileobj.read(_BLOCK):
            unpacked += len(block)
            _check_size(unpacked, name)


def _check_size(unpacked: int, name: str) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise CeclcnnError(
            f"{name} unpacks to {unpacked:,} bytes or more and the limit is {MAX_UNPACKED_BYTES:,}"
        )
