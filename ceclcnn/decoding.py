"""Bytes into text, for every file whose encoding is not known: the one place that names one."""

import codecs
import io
import sys
from collections.abc import Iterator
from itertools import chain
from typing import IO

import chardetng_py

from ceclcnn.errors import CeclcnnError, too_long
from ceclcnn.limits import MAX_TEXT_CHARACTERS

_WAY_OUT = "name the encoding (--encoding), or save the file as UTF-8"
_BLOCK_BYTES = 1 << 20
_SAMPLE_BYTES = 1 << 14
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF32_LE: "utf_32"}
_BYTE_ORDER_MARKS |= {codecs.BOM_UTF16_LE: "utf_16", codecs.BOM_UTF16_BE: "utf_16"}
# The detector's answers, as the codecs that include what Windows and Japanese systems add (①).
_CODECS = {"UTF-8": "utf_8", "Shift_JIS": "cp932", "EUC-JP": "euc_jis_2004"}
_CODECS |= {"gb18030": "gb18030", "Big5": "cp950", "EUC-KR": "cp949"}
# The last four share their byte ranges, so that a few words are valid in each of them.
_FEWEST_BYTES = 100
_ASCII = bytes(range(128))


def name_encoding(start: bytes, *, japanese: bool = False) -> str:
    """The encoding of the text that opens with `start`, which may be known to be Japanese."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    sample = start.lstrip(_ASCII)[:_SAMPLE_BYTES]
    detector = chardetng_py.EncodingDetector()
    detector.feed(sample, last=False)
    name = detector.guess(tld=b"jp" if japanese else None, allow_utf8=True)
    if name not in _CODECS:
        raise CeclcnnError(f"it is damaged, or its encoding is not recognised; {_WAY_OUT}")
    is_short = len(sample.translate(None, _ASCII)) < _FEWEST_BYTES
    if is_short and not japanese and name not in ("UTF-8", "Shift_JIS"):
        raise CeclcnnError(f"it has too little text to show its encoding; {_WAY_OUT}")
    return _CODECS[name]


def decoder_of(encoding: str, errors: str = "strict") -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as hex
        return codecs.getincrementaldecoder(encoding)(errors)
    except (LookupError, ValueError):
        usual = ", ".join(_CODECS.values())
        raise CeclcnnError(f"{encoding!r} is not an encoding; usual ones are {usual}") from None


def standard_input() -> IO[bytes]:
    """A terminal reports its end only once, so it is read at one go."""
    return io.BytesIO(sys.stdin.buffer.read()) if sys.stdin.isatty() else sys.stdin.buffer


def read_lines(stream: IO[bytes], encoding: str | None, *, japanese: bool = False) -> Iterator[str]:
    """The lines of `stream`, each with its own line end: CR, LF or both."""
    decoder, unfinished, count = decoder_of("ascii" if encoding is None else encoding), "", 0
    for block in chain(iter(lambda: stream.read(_BLOCK_BYTES), b""), [b""]):
        # ASCII reads the same in all our encodings, so the choice waits for bytes that differ.
        if encoding is None and not block.isascii():
            block += stream.read(_BLOCK_BYTES)
            decoder = decoder_of(encoding := name_encoding(block, japanese=japanese))
        elif encoding is None and (b"\n\0" in block or b"\x1b$B" in block):
            raise CeclcnnError(f"it is not text, or is in utf_16_le or iso2022_jp; {_WAY_OUT}")
        try:
            unfinished += (text := decoder.decode(block, final=not block))
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                count += unfinished.count("\n") + error.object[: error.start].count(b"\n")
            cause = f"line {count + 1} is not valid {encoding}; if the file is not damaged"
            raise CeclcnnError(f"{cause}, {_WAY_OUT}") from None
        if "\n" in text or "\r" in text or not block:
            lines = [*io.StringIO(unfinished.removeprefix("" if count else "\ufeff"), newline="")]
            # The last line waits even if it ends in CR, whose LF may open the next block.
            unfinished = lines.pop() if block else ""
            count += len(lines)
            yield from lines
        if len(unfinished) > MAX_TEXT_CHARACTERS + 2:
            raise too_long(f"line {count + 1}")
