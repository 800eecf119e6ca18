"""Aozora Bunko's files, zipped or not, as the bodies of their works."""

from pathlib import Path

from ceclcnn.decoding import decoder_of, name_encoding
from ceclcnn.errors import CeclcnnError, located
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.progress import log
from ceclcnn.sources.aozora.cleaner import clean_work
from ceclcnn.sources.archives import members

LIBRARY_ENCODING = "cp932"
# A few of the library's files have a stray byte. Many more mean that the encoding is wrong.
_MOST_UNREADABLE = 0.01
_MOST_BYTES = 4 * MAX_TEXT_CHARACTERS


def clean_file(path: Path, encoding: str | None = None) -> str:
    """The body of the work in a user's text file or zip."""
    if path.suffix.lower() == ".zip":
        content = zipped_text(path, str(path))
    else:
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
    if not content:
        raise CeclcnnError(f"{path} is empty")
    if len(content) > _MOST_BYTES:
        raise CeclcnnError(f"{path} is over the limit of {MAX_TEXT_CHARACTERS:,} characters")
    if encoding is None:
        with located(path):
            encoding = name_encoding(content, japanese=True)
    return clean_bytes(content, str(path), encoding)


def clean_bytes(content: bytes, name: str, encoding: str = LIBRARY_ENCODING) -> str:
    text = decoder_of(encoding, "replace").decode(content, final=True).removeprefix("\ufeff")
    unreadable = text.count("\ufffd")
    if unreadable + text.count("\0") > max(1, _MOST_UNREADABLE * len(text)):
        raise CeclcnnError(f"{name} is not text in {encoding}")
    if unreadable:
        log.warning("%s: bytes that are not %s became U+FFFD (%d)", name, encoding, unreadable)
    return clean_work(text, name)


def zipped_text(archive: Path, name: str) -> bytes:
    """A work's zip holds its text, and perhaps pictures."""
    texts = {
        member: content
        for member, content in members(archive, name=name)
        if member.lower().endswith(".txt") and not member.startswith("__MACOSX/")
    }
    if len(texts) != 1:
        raise CeclcnnError(f"{name} holds {len(texts)} .txt files, and a work's zip holds one")
    return texts.popitem()[1]
