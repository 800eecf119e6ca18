"""Bytes into lines of text, a block at a time, so that pipes and large files both stream."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.tables.columns import too_long
from ceclcnn.tables.encodings import ENCODINGS, WAY_OUT, choose_encoding, marked_encoding

_BLOCK_BYTES = 1 << 20
_LONGEST_LINE_BYTES = 4 * MAX_TEXT_CHARACTERS
_NEVER_IN_A_CHARACTER = re.compile(rb"[\0-\x2f]")


def read_lines(stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    """The lines of `stream`, each with its own line end: CR, LF or both."""
    return chain.from_iterable(_whole_lines(_decoded(stream, encoding)))


def _whole_lines(texts: Iterator[str]) -> Iterator[list[str]]:
    unfinished, count = "", 0
    for text in texts:
        unfinished += text
        if "\n" in text or "\r" in text:
            lines = io.StringIO(unfinished, newline="").readlines()
            # The last line waits even if it ends in CR, whose LF may open the next block.
            unfinished = lines.pop()
            count += len(lines)
            yield lines
        if len(unfinished) > MAX_TEXT_CHARACTERS + 2:
            raise too_long(f"line {count + 1}")
    yield io.StringIO(unfinished, newline="").readlines()


def _decoded(stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    ended = False

    def read() -> bytes:
        # A terminal reports its end only once, so a short block is taken as the last.
        nonlocal ended
        block = b"" if ended else stream.read(_BLOCK_BYTES)
        ended = len(block) < _BLOCK_BYTES
        return block

    block, line, is_first = read(), 1, True
    if encoding is None:
        encoding = marked_encoding(block)
    if encoding is None:
        # ASCII reads the same in all our encodings, so the choice waits for bytes that differ.
        while block.isascii():
            if not block:
                return
            yield block.decode("ascii")
            block, line, is_first = read(), line + block.count(b"\n"), False
        block, whole = _with_whole_characters(block, read, line)
        encoding = choose_encoding(block[:whole])
    decoder = _decoder(encoding)
    held = iter(partial(io.BytesIO(block).read, _BLOCK_BYTES), b"")
    for block in chain(held, iter(read, b""), [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(encoding, "replace").count("\n")
            raise CeclcnnError(
                f"line {line} is not valid {encoding}; if the file is not damaged, {WAY_OUT}"
            ) from None
        yield text.removeprefix("\ufeff") if is_first else text
        line, is_first = line + text.count("\n"), False


def _with_whole_characters(block: bytes, read: Callable[[], bytes], line: int) -> tuple[bytes, int]:
    """`block` and a little more, and how much of that is sure not to end within a character."""
    blocks, size = [block], len(block)
    while more := read():
        blocks.append(more)
        if boundary := _NEVER_IN_A_CHARACTER.search(more):
            return b"".join(blocks), size + boundary.start()
        size += len(more)
        if size > _LONGEST_LINE_BYTES:
            line += block.count(b"\n")
            raise too_long(f"line {line}")
    return b"".join(blocks), size


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise CeclcnnError(
            f"{encoding!r} is not an encoding; usual ones are {', '.join(ENCODINGS)} and utf_16"
        ) from None
