"""What is typed in several ways is read in one. Saved models depend on these rules as they are.

Each step looks only at the few places that it may change, so clean text passes quickly.
"""

import unicodedata

import numpy as np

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


def tidied(texts: Spans, *, drops_spaces: bool) -> tuple[Spans, np.ndarray]:
    """`texts` are packed, and their symbols are changed in place. Also says which were kept."""
    kinds, kept = _KINDS[texts.symbols], np.ones(len(texts.symbols), dtype=bool)
    if not (kinds & (_SPACE | _DASH)).any():
        return texts, kept
    # Normalisation has turned a ゛ that was typed apart into a space and a combining mark.
    marks = np.flatnonzero(kinds & _VOICING)
    for mark in marks[_kinds_at(texts, kinds, marks, -2) & _KANA > 0].tolist():
        kana, between, voicing = map(chr, texts.symbols[mark - 2 : mark + 1])
        if between == " " and len(voiced := unicodedata.normalize("NFC", kana + voicing)) == 1:
            texts.symbols[mark - 2], kept[mark - 1 : mark + 1] = ord(voiced), False
    _drop_spaces(texts, kinds, kept, inside=drops_spaces)
    if not kept.all():
        dropped_before = np.searchsorted(np.flatnonzero(~kept), texts.starts)
        starts = texts.starts - dropped_before
        texts, kinds = (
            Spans(texts.symbols[kept], starts, np.diff(starts, append=kept.sum())),
            kinds[kept],
        )
    dashes, firsts, _ = _runs(texts, kinds, _DASH)
    texts.symbols[dashes[_kinds_at(texts, kinds, firsts, -1) & _KANA > 0]] = ord("ー")
    return texts, kept


def _drop_spaces(texts: Spans, kinds: np.ndarray, kept: np.ndarray, *, inside: bool) -> None:
    spaces, firsts, lasts = _runs(texts, kinds, _SPACE)
    before, after = _kinds_at(texts, kinds, firsts, -1), _kinds_at(texts, kinds, lasts, 1)
    dropped = (before | after) & _SPACE > 0
    if inside:
        # L e t t e r s  spaced out stand alone, as Korean words often do too.
        alone = [
            _kinds_at(texts, kinds, spaces, step) & (_SPACE | _UNSPACED) > 0 for step in (-2, 2)
        ]
        spaced_out = alone[0] & alone[1] & (firsts == lasts) & ((before | after) & _HANGUL == 0)
        dropped |= ((before | after) & _UNSPACED > 0) | spaced_out | (spaces > firsts)
    kept[spaces[dropped]] = False


def _runs(texts: Spans, kinds: np.ndarray, kind: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places of this kind, and for each the first and the last of its run within its text."""
    places = np.flatnonzero(kinds & kind)
    owners = np.searchsorted(texts.starts, places, side="right")
    opens = np.diff(places + owners, prepend=-2) > 1
    run_of = np.cumsum(opens) - 1
    return places, places[opens][run_of], places[np.roll(opens, -1)][run_of]


def _kinds_at(texts: Spans, kinds: np.ndarray, places: np.ndarray, step: int) -> np.ndarray:
    """What stands `step` from each place. Beyond its text's ends there is space."""
    owners = np.searchsorted(texts.starts, places, side="right") - 1
    offsets = places + step - texts.starts[owners]
    inside = (offsets >= 0) & (offsets < texts.lengths[owners])
    return np.where(inside, kinds[np.where(inside, places + step, 0)], _SPACE)
