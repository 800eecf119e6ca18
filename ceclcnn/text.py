"""The one normalisation that all text passes through, in training and in prediction."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.spans import CODE_POINTS, Spans, alphabet_of

# Unicode's default-ignorable code points: variation selectors, joiners, direction marks, fillers.
# They are spelled out so that a saved model does not depend on a library's Unicode version.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_LINE_ENDS = "\r\x85\u2028\u2029"
_SURROGATES = "\ud800-\udfff"
_needs_cleaning = re.compile(f"[{_INVISIBLE}{_LINE_ENDS}{_SURROGATES}]").search
_INVISIBLE_RUN = re.compile(f"[{_INVISIBLE}]+")
_LINE_END = re.compile(f"\r\n|[{_LINE_ENDS}]")
_SURROGATE = re.compile(f"[{_SURROGATES}]")

# Python orders a run of combining marks in quadratic time, so long texts go through in blocks.
_BLOCK = 512
_LONGEST_CLUSTER = 32

# What `normalise` makes of each character whatever stands around it, or 0 if that is not yet known.
_FORMS = np.zeros(CODE_POINTS, dtype=np.uint32)
_NO_ONE_FORM = 1 << 31
_RECENT_SCRIPTS = range(0x10000, 0x1F000)  # Unicode 16 has letters there that join each other


def normalise(text: str) -> str:
    """NFKC, with invisible characters dropped and every line end turned into a line feed."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise CeclcnnError(
            f"a text has {len(text):,} characters and the limit is {MAX_TEXT_CHARACTERS:,}; "
            "cut it into parts"
        )
    if _needs_cleaning(text):
        text = _SURROGATE.sub("\ufffd", _LINE_END.sub("\n", _INVISIBLE_RUN.sub("", text)))
    if len(text) <= _BLOCK:
        return unicodedata.normalize("NFKC", text)
    blocks, start = [], 0
    while start < len(text):
        stop = _cluster_end(text, start + _BLOCK)
        blocks.append(unicodedata.normalize("NFKC", text[start:stop]))
        start = stop
    return "".join(blocks)


def normalised_spans(texts: Sequence[str]) -> Spans:
    """As `normalise` gives them. Most texts need only a table of single characters."""
    spans = Spans.of(texts)
    if spans.longest > MAX_TEXT_CHARACTERS:
        normalise(max(texts, key=len))
    forms = _forms_of(spans.symbols)
    if forms.max(initial=0) >= _NO_ONE_FORM:
        places, texts = np.flatnonzero(forms >= _NO_ONE_FORM), list(texts)
        for number in np.unique(np.searchsorted(spans.starts, places, side="right") - 1).tolist():
            texts[number] = normalise(texts[number])
        spans = Spans.of(texts)
        forms = _forms_of(spans.symbols)
        forms &= _NO_ONE_FORM - 1
    return Spans(forms, spans.starts, spans.lengths)


def _forms_of(symbols: np.ndarray) -> np.ndarray:
    """A character with no one form stays as it is, and is marked."""
    forms = _FORMS[symbols]
    if np.count_nonzero(forms) == len(forms):
        return forms
    for code in alphabet_of(symbols[forms == 0]).tolist():
        form = normalise(chr(code))
        depends = code in (0, ord("\r")) or code in _RECENT_SCRIPTS or _joins_previous(chr(code), 0)
        _FORMS[code] = code | _NO_ONE_FORM if depends or len(form) != 1 else ord(form)
    return _FORMS[symbols]


def clusters(text: str) -> list[str]:
    """Cut `text` into the smallest parts that normalise on their own, such as ｶﾞ or 葛 + selector.

    They let a result about the normalised text be shown on the user's own characters.
    """
    parts, start = [], 0
    while start < len(text):
        stop = _cluster_end(text, start + 1)
        parts.append(text[start:stop])
        start = stop
    return parts


def _cluster_end(text: str, position: int) -> int:
    limit = min(len(text), position + _LONGEST_CLUSTER)
    while position < limit and _joins_previous(text, position):
        position += 1
    return position


def _joins_previous(text: str, position: int) -> bool:
    if text[position] == "\n":
        return "\r" in _INVISIBLE_RUN.sub("", text[max(0, position - 8) : position])[-1:]
    first = normalise(text[position])[:1]
    is_vowel_or_final_jamo = "\u1161" <= first <= "\u11c2"
    return not first or is_vowel_or_final_jamo or unicodedata.category(first).startswith("M")
