"""Coarser views of a character, under which a rare one counts together with its kin.

Saved models name views by letter, so a view's table must never change.
"""

import unicodedata
from functools import cache

import numpy as np

from ceclcnn.spans import CODE_POINTS

START, END = CODE_POINTS, CODE_POINTS + 1
_KANJI = [slice(0x3400, 0x4DC0), slice(0x4E00, 0xA000), slice(0x20000, 0x40000)]
_KANJI_BY_RADICAL = slice(0x4E00, 0x9FA6)
_KATAKANA = slice(0x30A1, 0x30FB)
_HANGUL = slice(0xAC00, 0xD7A4)
_DIGITS = slice(0x30, 0x3A)


def viewed(symbols: np.ndarray, view: str) -> np.ndarray:
    """`c` is the character itself, `r` its radical, and `k` its script unless it is hiragana."""
    return symbols if view == "c" else {"r": _radicals, "k": _skeleton}[view]()[symbols]


@cache
def _radicals() -> np.ndarray:
    """A kanji's radical, or a Hangul syllable without its final consonant."""
    table = _identity()
    # Unicode's first kanji block is in dictionary order, each radical heading its own section.
    kangxi = unicodedata.normalize("NFKC", "".join(map(chr, range(0x2F00, 0x2FD6))))
    heads = np.sort([ord(radical) for radical in kangxi])
    table[_KANJI_BY_RADICAL] = heads[np.searchsorted(heads, table[_KANJI_BY_RADICAL], "right") - 1]
    table[_HANGUL] -= (table[_HANGUL] - _HANGUL.start) % 28
    table[_DIGITS] = ord("0")
    return table


@cache
def _skeleton() -> np.ndarray:
    """What is left of a sentence without its subject matter: particles, endings, punctuation."""
    table = _identity()
    for block in _KANJI:
        table[block] = ord("一")
    table[_KATAKANA] = ord("ア")
    table[_DIGITS] = ord("0")
    return table


def _identity() -> np.ndarray:
    return np.arange(END + 1, dtype=np.uint32)
