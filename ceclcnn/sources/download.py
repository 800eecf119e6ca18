"""Checked, cached downloads, served from CECLCNN_MIRROR when it is set.

A file enters the cache only once it is whole and has passed its check. With a mirror, the public
address is never contacted, whatever the mirror answers.
"""

import atexit
import hashlib
import math
import os
import time
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import httpx
import platformdirs

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_UNPACKED_BYTES
from ceclcnn.outputs import replacing
from ceclcnn.progress import tracked
from ceclcnn.sources import web
from ceclcnn.sources.archives import ARCHIVE_SUFFIXES, members

ATTEMPTS = 4
_BLOCK = 64 * 1024


def cache_folder() -> Path:
    chosen = os.environ.get("CECLCNN_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("ceclcnn")


def fetch(
    url: str,
    *,
    sha256: str | None = None,
    pause: float = 0.0,
    max_age: float = math.inf,
    show_progress: bool = True,
) -> Path:
    """A local file with the content of `url`, to be read only.

    `pause` seconds pass before a request, but not before a cached file is returned. A cached file
    older than `max_age` seconds is fetched again.
    """
    place = _place(url)
    mirror = os.environ.get("CECLCNN_MIRROR", "")
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        return _from_folder(Path(mirror).expanduser() / place, url, sha256)

    address = f"{mirror.rstrip('/')}/{quote(place)}" if mirror else url
    # Without a checksum, nothing says that a mirror's copy equals the public one: keep them apart.
    key = sha256 or hashlib.sha256(address.encode()).hexdigest()
    cached = cache_folder() / "downloads" / f"{key[:16]}-{Path(place).name}"
    if _is_usable(cached, sha256, max_age):
        return cached

    time.sleep(pause)
    with replacing(cached) as scratch:
        try:
            web.retrying(attempts=ATTEMPTS)(_download, address, scratch, show_progress)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if isinstance(error, web.ServerBusy) and error.is_rate_limit:
                raise CeclcnnError(
                    f"downloads from {urlsplit(address).hostname} are rate-limited ({error}). The "
                    "files fetched so far are kept: wait a while, and run again to go on"
                ) from error
            if mirror:
                raise CeclcnnError(
                    f"cannot download {url} from CECLCNN_MIRROR, which should hold it as "
                    f"{place} ({error})"
                ) from error
            raise CeclcnnError(
                f"cannot download {url} ({error}). With no internet, set CECLCNN_MIRROR to a "
                f"folder or base URL that holds the file as {place}"
            ) from error
        _check(scratch, f"CECLCNN_MIRROR's copy of {url}" if mirror else url, sha256)
    return cached


def _place(url: str) -> str:
    """<host>/<path>. Addresses come from manifests and catalogues, so none may climb out."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise CeclcnnError(f"{url!r} is not a web address ({error})") from error
    place = parts.netloc + unquote(parts.path)
    climbs = ".." in place.split("/") or "\\" in place or not place.isprintable()
    if parts.scheme not in ("http", "https") or not parts.netloc or climbs:
        raise CeclcnnError(f"{url!r} is not a plain http or https address of a file")
    return place


def _from_folder(path: Path, url: str, sha256: str | None) -> Path:
    if not path.is_file():
        raise CeclcnnError(f"CECLCNN_MIRROR has no copy of {url}: {path} is missing")
    _check(path, str(path), sha256)
    return path


def _is_usable(cached: Path, sha256: str | None, max_age: float) -> bool:
    if not cached.is_file() or time.time() - cached.stat().st_mtime > max_age:
        return False
    try:
        _check(cached, str(cached), sha256)
    except CeclcnnError:
        return False
    return True


@cache
def _client() -> httpx.Client:
    """One for all downloads, so that a corpus of many files takes one connection."""
    client = web.client()
    atexit.register(client.close)
    return client


def _download(address: str, scratch: Path, show_progress: bool) -> None:
    with _client().stream("GET", address) as response:
        web.check_status(response)
        blocks = response.iter_bytes(_BLOCK)
        total = math.ceil(int(response.headers.get("Content-Length", 0)) / _BLOCK) or None
        name = address.rpartition("/")[2]
        with scratch.open("wb") as written:
            for block in tracked(blocks, name, total) if show_progress else blocks:
                written.write(block)
                if written.tell() > MAX_UNPACKED_BYTES:
                    raise CeclcnnError(f"{name} is over the limit of {MAX_UNPACKED_BYTES:,} bytes")


def _check(path: Path, name: str, sha256: str | None) -> None:
    if sha256:
        with path.open("rb") as content:
            found = hashlib.file_digest(content, "sha256").hexdigest()
        if found != sha256:
            raise CeclcnnError(
                f"{name} is damaged or has changed: its SHA-256 is {found}, not {sha256}"
            )
    elif name.lower().endswith(ARCHIVE_SUFFIXES):
        for _ in members(path, name=name):
            pass  # reading a member verifies the archive's own checksum of it
