"""Which works must share a split: editions of one work, its parts, and collections that hold it.

Works are linked by an equal title or by a shared passage. Passages are found by winnowing
(Schleimer, Wilkerson and Aiken 2003): of every few neighbouring runs of characters, only the least
hash is kept, so that a tenth of the hashes finds every passage above a certain length.
"""

import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import scipy  # its parts load on first use; every stage imports this file, and few need them

SHARED_PASSAGE = 50
"""Works that share this many letters in a row, punctuation and spaces aside, are always linked."""

_RUN = 32
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_NOT_LETTERS = re.compile(r"[\W_]+")
# The spelling reforms changed kanji and many kana, but not these. An edition in old orthography
# shares no long passage with a modern one, yet has these kana in the same order.
_NOT_STABLE_KANA = re.compile("[^がぎげごさすそただでとどなにぬねのばびぶべぼまみもらりるれろ]+")


def link_works(texts: Sequence[str], titles: Sequence[Iterable[Hashable]]) -> list[int]:
    """A group number for each work. `titles` holds, for each, the keys that its title goes by."""
    groups = scipy.cluster.hierarchy.DisjointSet(range(len(texts)))
    first_with: dict[Hashable, int] = {}
    for work, keys in enumerate(titles):
        for key in keys:
            groups.merge(work, first_with.setdefault(key, work))
    for ignored in (_NOT_LETTERS, _NOT_STABLE_KANA):
        for one, other in _sharing([_fingerprints(ignored.sub("", text)) for text in texts]):
            groups.merge(one, other)
    return [groups[work] for work in range(len(texts))]


def _sharing(fingerprints: list[np.ndarray]) -> set[tuple[int, int]]:
    hashes = np.concatenate(fingerprints)
    order = np.argsort(hashes, kind="stable")
    works = np.repeat(np.arange(len(fingerprints)), [len(part) for part in fingerprints])[order]
    repeats = np.flatnonzero(np.diff(hashes[order]) == 0)
    return set(zip(works[repeats].tolist(), works[repeats + 1].tolist(), strict=True))


def _fingerprints(text: str) -> np.ndarray:
    points = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
    runs = len(points) - _RUN + 1
    if runs < 1:
        return np.empty(0)
    hashes = np.zeros(runs, dtype=np.uint64)
    for offset in range(_RUN):
        hashes += points[offset : offset + runs]
        hashes *= _HASH_FACTOR
    exact_floats = (hashes >> np.uint64(11)).astype(np.float64)  # the filter works in doubles
    return np.unique(scipy.ndimage.minimum_filter1d(exact_floats, SHARED_PASSAGE - _RUN + 1))
