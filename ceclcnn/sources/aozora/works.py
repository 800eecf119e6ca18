"""One work of Aozora Bunko: fetching its text file, and naming its row."""

import hashlib
import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.aozora.files import clean_bytes, zipped_text
from ceclcnn.sources.download import fetch

# The library's text files, unzipped, at a fixed commit.
TEXT_ARCHIVE = (
    "https://raw.githubusercontent.com/aozorahack/aozorabunko_text/"
    "0984f7dc18a2270bdfd2ff99bf14fd1b3ebb4f65/"
)
PAUSE_SECONDS = 1.0
Pause = Annotated[float, Field(ge=0, le=3600)]


@dataclass(frozen=True)
class Work:
    body: str
    sha256: str
    """Of the text file, not of its zip, so that it holds for a mirror that packed it again."""


def read_work(path: str, *, pause: float, sha256: str | None = None) -> Work:
    """`path` is a web address, or a path within `TEXT_ARCHIVE`."""
    url = path if "://" in path else TEXT_ARCHIVE + path
    if not url.lower().endswith(".zip"):
        wait = pause if url == path else 0  # the pause is for the library's small server
        content = fetch(url, sha256=sha256, pause=wait, show_progress=False).read_bytes()
    else:
        content = _fetch_zipped(url, pause)
        if sha256 not in (None, _sha256(content)):
            content = _fetch_zipped(url, pause, max_age=0)  # the cache may hold an older revision
    found = _sha256(content)
    if sha256 not in (None, found):
        raise CeclcnnError(
            f"the text in {url} has changed: its SHA-256 is {found}, not {sha256}; "
            "to accept the revision, put the new checksum in the manifest"
        )
    return Work(clean_bytes(content, url), found)


def row_id(title: str, path: str) -> str:
    """Titles repeat, so the library's number for the work follows: 吾輩は猫である (789)."""
    return f"{title} ({path.rpartition('/')[2].partition('_')[0]})"


def _fetch_zipped(url: str, pause: float, max_age: float = math.inf) -> bytes:
    return zipped_text(fetch(url, pause=pause, max_age=max_age, show_progress=False), url)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
