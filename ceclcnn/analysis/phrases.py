"""The stretches of a text that carry most of an explanation's weight."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ceclcnn.text import clusters, normalise

_MOST_PHRASES = 3
_LONGEST = 16
# A phrase takes in a neighbour with this part of its strongest character's weight.
_JOINS = 0.25
# A phrase is named if its strongest character has this part of the text's strongest one's.
_NAMED = 0.3
# These scripts show where their words end, so a phrase never stops inside one.
_WORD_SCRIPTS = [re.compile(script).match for script in ("[ァ-ヺー]", "[0-9A-Za-zÀ-ɏ]", "[가-힣]")]


def strongest_phrases(text: str, weights: Sequence[float]) -> list[str]:
    """Up to three, strongest first. Each grows from one character, never past punctuation."""
    pieces = clusters(text)
    if not pieces:
        return []
    sizes = np.array([len(piece) for piece in pieces])
    strengths = np.add.reduceat(weights, np.cumsum(sizes) - sizes)
    firsts = [normalise(piece)[:1] or " " for piece in pieces]
    free = np.array([unicodedata.category(first)[0] not in "PZC" for first in firsts])
    least = _NAMED * strengths[free].max(initial=0)

    def joins(inside: int, outside: int, floor: float) -> bool:
        if not (0 <= outside < len(pieces) and free[outside]):
            return False
        one_word = any(of(firsts[inside]) and of(firsts[outside]) for of in _WORD_SCRIPTS)
        return one_word or strengths[outside] > floor

    totals: dict[str, float] = {}
    for peak in np.argsort(-strengths, kind="stable").tolist():
        if strengths[peak] <= least or len(totals) == _MOST_PHRASES:
            break
        if not free[peak]:
            continue
        first = last = peak
        while last - first + 1 < _LONGEST:
            # A lone character takes any neighbour that agrees with it.
            floor = _JOINS * strengths[peak] if last > first else 0
            ends = (first, first - 1), (last, last + 1)
            sides = [outside for inside, outside in ends if joins(inside, outside, floor)]
            if not sides:
                break
            side = max(sides, key=strengths.__getitem__)
            first, last = min(first, side), max(last, side)
        free[first : last + 1] = False
        totals.setdefault("".join(pieces[first : last + 1]), strengths[first : last + 1].sum())
    return sorted(totals, key=lambda phrase: -totals[phrase])
