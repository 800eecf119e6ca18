"""The commonest n-grams of any amount of text, counted exactly.

Each place in the text gives one key: the three symbols that start there. Once these are sorted,
equal n-grams of every size stand together, since a shorter one is a longer one's beginning.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ceclcnn.ngrams.features import END, SIZES, marked
from ceclcnn.spans import Spans

_BITS = 21
_PAST_THE_END = (1 << _BITS) - 1
_BLOCK = 1 << 17


def commonest_ngrams(texts: Spans, *, most: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The keys of each size, `most` in all, and their counts. Ties go to the shorter."""
    places = _sorted_places(texts)
    keys, counts = zip(*(_commonest(_counted(places, size), most) for size in SIZES), strict=True)
    kept = _highest(np.concatenate(counts), most)
    kept_of_size = np.split(kept, np.cumsum(list(map(len, keys)))[:-1])
    return list(map(np.compress, kept_of_size, keys)), list(map(np.compress, kept_of_size, counts))


def _sorted_places(texts: Spans) -> np.ndarray:
    places, filled = np.empty((texts.lengths + 2).sum(), dtype=np.int64), 0
    for block in texts.blocks(_BLOCK):
        keys = symbols = marked(texts[block])
        for _ in SIZES[1:]:
            symbols = np.where(symbols < END, np.roll(symbols, -1), _PAST_THE_END)
            keys = keys << _BITS | symbols
        places[filled : filled + len(keys)] = keys
        filled += len(keys)
    places.sort()
    return places


def _counted(places: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The n-grams of one size and their counts, a part at a time."""
    shift = _BITS * (SIZES[-1] - size)
    # A part begins where an n-gram does, so that no count is split between two.
    edges = np.unique(np.searchsorted(places, places[::_BLOCK] >> shift << shift))
    for first, stop in pairwise([*edges, len(places)]):
        keys = places[first:stop] >> shift
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        whole = keys[firsts] & _PAST_THE_END != _PAST_THE_END
        yield keys[firsts[whole]], np.diff(firsts, append=len(keys))[whole]


def _commonest(
    parts: Iterator[tuple[np.ndarray, np.ndarray]], most: int
) -> tuple[np.ndarray, np.ndarray]:
    def merged(parts: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
        keys, counts = map(np.concatenate, zip(*parts, strict=True))
        kept = _highest(counts, most)
        return keys[kept], counts[kept]

    held = []
    for part in parts:
        held.append(part)
        if sum(len(keys) for keys, _ in held) > 3 * most:
            held = [merged(held)]
    return merged(held)


def _highest(counts: np.ndarray, most: int) -> np.ndarray:
    """Which are the `most` highest; of equals, the first."""
    if len(counts) <= most:
        return np.ones(len(counts), dtype=bool)
    least = np.sort(counts)[-most]
    kept = counts > least
    kept[np.flatnonzero(counts == least)[: most - kept.sum()]] = True
    return kept
