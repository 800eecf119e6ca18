"""Bytes into lines of text, a block at a time, so that pipes and large files both stream."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.sources.tables.columns import shown, too_long

ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "gb18030", "cp950", "cp949"]
_BLOCK_BYTES = 1 << 20
_SAMPLE_BYTES = 1 << 14
_WAY_OUT = "name the encoding (--encoding), or save the file as UTF-8"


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
    read = partial(stream.read, _BLOCK_BYTES)
    block, line = read(), 1
    if encoding is None:
        # ASCII reads the same in all our encodings, so the choice waits for bytes that differ.
        while block and block.isascii() and b"\0" not in block:
            line += block.count(b"\n")
            yield block.decode("ascii")
            block = read()
        block += read()
        encoding = _detect(block) if block else "ascii"
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as hex
        decoder = codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise CeclcnnError(
            f"{encoding!r} is not an encoding; usual ones are {', '.join(ENCODINGS)}"
        ) from None
    is_first = line == 1
    while block:
        following = read()
        try:
            text = decoder.decode(block, final=not following)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].count(b"\n")
            raise CeclcnnError(
                f"line {line} is not valid {encoding}; if the file is not damaged, {_WAY_OUT}"
            ) from None
        yield text.removeprefix("\ufeff") if is_first else text
        block, line, is_first = following, line + text.count("\n"), False


def _detect(start: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(_sample(start), cp_isolation=ENCODINGS, preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        raise CeclcnnError(f"cannot tell the encoding; {_WAY_OUT} {shown('')}")
    return best.encoding


def _sample(start: bytes) -> bytes:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return start[:2]
    return b"\n".join([line for line in start.splitlines() if not line.isascii()][:200])
