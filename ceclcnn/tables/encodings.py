"""Which encoding a file is in: charset-normalizer's answer, unless that would be a guess.

The CJK encodings share their byte ranges, so a few words are often valid in several, and the
library then ranks them poorly. A refusal costs the user one option; a misread spoils a model.
"""

import codecs
import math
import re

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.columns import shown

# euc_jis_2004 is EUC-JP with the signs, such as ①, that Japanese systems add to it.
ENCODINGS = ["utf_8", "cp932", "euc_jis_2004", "gb18030", "cp950", "cp949"]
WAY_OUT = "name the encoding (--encoding), or save the file as UTF-8"

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}
_SAMPLE_BYTES = 1 << 13
_STRETCH = re.compile(rb"[\x80-\xff][\x30-\xff]*")
_ASCII = re.compile(r"[\0-\x7f]+")
_KANA = re.compile("[ぁ-ー]{2,}")
# What cp932 makes of the other encodings: half-width kana, private use and control characters.
_MISREAD_AS_CP932 = re.compile("[\x80\ue000-\uf8ff\uff61-\uff9f]")
# With this many distinct characters, the best reading needs this lead in the library's score.
_LEAD_NEEDED = {60: 0.03, 25: 0.1, 4: 0.2}
# Two encodings win too easily, and need more. The library scores any Hangul as flawless, even
# misread kanji; and gb18030 accepts nearly any bytes, so it is what a damaged file is left with.
_CHARACTERS_NEEDED = {"cp949": 25, "gb18030": 25}
_WORST_GB18030 = 0.11


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark states."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # These two can consist of ASCII bytes alone, and would pass for it.
    is_wide = b"\n\0" in start and 2 * start.count(b"\0") > start.count(b"\n")
    if is_wide or b"\x1b$B" in start:
        likely = "utf_16_le or utf_16_be" if is_wide else "iso2022_jp"
        raise CeclcnnError(f"it is not text, or its encoding is {likely}; {WAY_OUT}")
    return None


def choose_encoding(start: bytes) -> str:
    """`start` holds whole characters, and some that are not ASCII."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _sample(start),
        cp_isolation=ENCODINGS,
        threshold=math.inf,  # keep every valid reading, so that rivals are seen
        steps=1,
        chunk_size=_SAMPLE_BYTES,
        preemptive_behaviour=False,
    )
    readings = {match.encoding: _ASCII.sub("", str(match)[:_SAMPLE_BYTES]) for match in matches}
    # Text in another encoding is next to never valid UTF-8, nor clean Japanese in cp932.
    if "utf_8" in readings:
        return "utf_8"
    if _is_japanese(readings.get("cp932", "")):
        return "cp932"
    if not readings:
        raise CeclcnnError(
            f"it is damaged, or is in none of the encodings {', '.join(ENCODINGS)}; {WAY_OUT}"
        )
    best, *rivals = matches
    lead = min((rival.chaos - best.chaos for rival in rivals), default=math.inf)
    if _is_clear(best.encoding, best.chaos, lead, len(set(readings[best.encoding]))):
        return best.encoding
    choices = ", ".join(f"{shown(text[:8])} in {name}" for name, text in readings.items())
    raise CeclcnnError(f"its encoding is unclear (it reads {choices}); {WAY_OUT}")


def _is_japanese(reading: str) -> bool:
    if 4 * len("".join(_KANA.findall(reading))) > len(reading):
        return True
    return len(set(reading)) >= min(_LEAD_NEEDED) and not _MISREAD_AS_CP932.search(reading)


def _is_clear(encoding: str, chaos: float, lead: float, characters: int) -> bool:
    if characters < _CHARACTERS_NEEDED.get(encoding, 0):
        return False
    if encoding == "gb18030" and chaos > _WORST_GB18030:
        return False
    return any(characters >= count and lead >= needed for count, needed in _LEAD_NEEDED.items())


def _sample(start: bytes) -> bytes:
    """Distinct stretches that are not ASCII, each a whole number of characters."""
    stretches: dict[bytes, None] = {}
    size = 0
    for match in _STRETCH.finditer(start):
        stretch = match[0]
        size += 0 if stretch in stretches else len(stretch)
        stretches[stretch] = None
        if size > _SAMPLE_BYTES:
            break
    return b" ".join(stretches)
