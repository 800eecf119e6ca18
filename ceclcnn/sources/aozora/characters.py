"""Characters that Shift JIS lacks, which Aozora Bunko spells out: gaiji and accented letters."""

import re
import unicodedata

GETA = "〓"
"""The printer's mark for a character that has no type."""

_JIS_CODE = re.compile(r"(?<![\d-])([12])-(\d{1,2})-(\d{1,2})(?![\d-])")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,6})(?![0-9A-Fa-f])")

# Each mark, the combining character it stands for, and the letters that take it.
_MARKS = (
    ("`", "\u0300", "aeiou"),
    ("'", "\u0301", "aeiouy"),
    ("^", "\u0302", "aeiou"),
    ("~", "\u0303", "ano"),
    ("_", "\u0304", "aeiou"),
    (":", "\u0308", "aeiouy"),
    ("&", "\u030a", "a"),
    (",", "\u0327", "c"),
)
_ACCENTS = {
    letter + mark: unicodedata.normalize("NFC", letter + combining)
    for mark, combining, letters in _MARKS
    for letter in letters + letters.upper()
} | {
    "ae&": "æ",
    "AE&": "Æ",
    "oe&": "œ",
    "OE&": "Œ",
    "s&": "ß",
    "o/": "ø",
    "O/": "Ø",
    "!@": "¡",
    "?@": "¿",
}
# No word ends in ç, so in "avec, " the comma is a comma.
_ACCENT = re.compile(f"(?![cC],(?![A-Za-z]))(?:{'|'.join(map(re.escape, _ACCENTS))})")


def gaiji(note: str) -> str:
    """The character that a note such as 「木＋内」、第3水準1-85-54 names, or the geta mark."""
    # What stands in 「」 describes the shape, and may hold the codes of the character's parts.
    codes = note.rpartition("」")[2]
    if match := _UNICODE.search(codes):
        point = int(match[1], 16)
        if point <= 0x10FFFF and unicodedata.category(chr(point)) not in ("Cc", "Cs"):
            return chr(point)
    elif match := _JIS_CODE.search(codes):
        plane, row, cell = map(int, match.groups())
        if 1 <= row <= 94 and 1 <= cell <= 94:
            euc = (b"\x8f" if plane == 2 else b"") + bytes([0xA0 + row, 0xA0 + cell])
            return euc.decode("euc_jis_2004", errors="ignore") or GETA
    return GETA


def accented(text: str) -> str:
    """Compose the letters of a text that stood in 〔〕: cafe' becomes café."""
    return _ACCENT.sub(lambda match: _ACCENTS[match[0]], text)
