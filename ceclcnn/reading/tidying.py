"""What is typed in several ways is read in one. Saved models depend on these rules as they are."""

import unicodedata

import numpy as np

from ceclcnn.compiled import compiled, step
from ceclcnn.spans import CODE_POINTS, Spans

# Windows and other systems decode the same cp932 bytes as the two of each pair.
SAME_CHARACTERS = {"〜": "~", "−": "-", "‖": "∥", "—": "―", "¥": "\\"}
_SPACE, _DASH, _KANA, _UNSPACED, _HANGUL, _VOICING = (1 << bit for bit in range(6))
_KINDS = np.zeros(CODE_POINTS, dtype=np.uint8)
# Each string gives the first and the last character of some ranges.
for _kind, _ranges in {
    _SPACE: "\t\x0c\x20\x20\u1680\u1680",
    _DASH: "--‐―⁃⁃──",
    _KANA: "ぁゖァヺーー",
    _UNSPACED: "、ヿ㐀䶿一鿿\uf900\ufaff\U00020000\U0003ffff",
    _HANGUL: "가힣ㄱㆎ\u1100\u11ff",
    _VOICING: "\u3099\u309a",
}.items():
    for _first, _last in zip(_ranges[::2], _ranges[1::2], strict=True):
        _KINDS[ord(_first) : ord(_last) + 1] |= _kind

_BLANK, _LONG_VOWEL, _FIRST_KANA, _FIRST_MARK = map(ord, " ーぁ\u3099")
# Each kana with each of the two voicing marks, or 0 where they make no one character.
_VOICED = np.zeros((_LONG_VOWEL + 1 - _FIRST_KANA, 2), dtype=np.uint32)
for _kana, _mark in np.ndindex(_VOICED.shape):
    _joined = unicodedata.normalize("NFC", chr(_FIRST_KANA + _kana) + chr(_FIRST_MARK + _mark))
    _VOICED[_kana, _mark] = ord(_joined) if len(_joined) == 1 else 0


def tidied(texts: Spans, forms: np.ndarray, *, drops_spaces: bool) -> tuple[Spans, np.ndarray]:
    """The texts with each code point as `forms` has it, packed; and which characters were kept."""
    starts, lengths = np.empty(len(texts), dtype=np.int64), np.empty(len(texts), dtype=np.int64)
    symbols, kept = np.empty(texts.size, dtype=np.uint32), np.empty(texts.size, dtype=bool)
    size = _tidy(
        texts.arrays(), forms, _KINDS, _VOICED, drops_spaces, (symbols, starts, lengths), kept
    )
    return Spans(symbols[:size], starts, lengths), kept


@compiled
def _tidy(
    texts: tuple[np.ndarray, ...],
    forms: np.ndarray,
    kinds: np.ndarray,
    voiced: np.ndarray,
    drops_spaces: bool,
    tidy_texts: tuple[np.ndarray, ...],
    kept: np.ndarray,
) -> int:
    (symbols, starts, lengths), (tidy, tidy_starts, tidy_lengths) = texts, tidy_texts
    read = written = 0
    for number in range(len(starts)):
        length, found = lengths[number], 0
        for place in range(length):
            form = forms[symbols[starts[number] + place]]
            tidy[written + place], kept[read + place] = form, True
            found |= kinds[form]
        if found & (_SPACE | _DASH):
            text, own = tidy[written : written + length], kept[read : read + length]
            _drop_spaces(text, kinds, voiced, drops_spaces, own)
            length = _close_up(text, kinds, own)
        tidy_starts[number], tidy_lengths[number] = written, length
        read, written = read + lengths[number], written + length
    return written


@step
def _drop_spaces(
    text: np.ndarray, kinds: np.ndarray, voiced: np.ndarray, inside: bool, kept: np.ndarray
) -> None:
    last = -1
    for first in range(len(text)):
        if first <= last or not kinds[text[first]] & _SPACE:
            continue
        last = first
        while last + 1 < len(text) and kinds[text[last + 1]] & _SPACE:
            last += 1
        before, after = _kind_at(text, kinds, first - 1), _kind_at(text, kinds, last + 1)
        dropped = (before | after) & (_SPACE | inside * _UNSPACED) > 0
        if inside and first == last and not (before | after) & _HANGUL:
            # L e t t e r s  spaced out stand alone, as Korean words often do too.
            dropped |= _parts(text, kinds, first - 2) & _parts(text, kinds, last + 2)
        for place in range(first, last + 1):
            kept[place] = not (dropped or (inside and place > first))
        # Normalisation has turned a ゛ that was typed apart into a space and a combining mark.
        if first == last and text[first] == _BLANK and before & _KANA and after & _VOICING:
            joined = voiced[text[first - 1] - _FIRST_KANA, text[first + 1] - _FIRST_MARK]
            if joined:
                text[first - 1], kept[first], kept[first + 1] = joined, False, False


@step
def _close_up(text: np.ndarray, kinds: np.ndarray, kept: np.ndarray) -> int:
    """Move the kept characters to the front, and read a dash after kana as ー. Returns how many."""
    length = 0
    for place in range(len(text)):
        if kept[place]:
            is_vowel = kinds[text[place]] & _DASH and length and kinds[text[length - 1]] & _KANA
            text[length] = _LONG_VOWEL if is_vowel else text[place]
            length += 1
    return length


@step
def _kind_at(text: np.ndarray, kinds: np.ndarray, place: int) -> int:
    """Beyond a text's ends there is space."""
    return kinds[text[place]] if 0 <= place < len(text) else _SPACE


@step
def _parts(text: np.ndarray, kinds: np.ndarray, place: int) -> bool:
    return _kind_at(text, kinds, place) & (_SPACE | _UNSPACED) > 0
