"""Where each of some 64-bit keys stands in their array, as a hash table for compiled loops.

A slot holds a key's place, plus one, in its low bits and a part of its hash in the others. So the
table is small, and looking for a key that is absent seldom reads the keys themselves.
"""

from typing import NamedTuple

import numpy as np

from ceclcnn.compiled import compiled, step
from ceclcnn.ngrams.lanes import prefetch

AHEAD = 16
"""How many turns of a loop it takes for a `prefetch` to arrive."""
_SLOTS_A_KEY = 2
_GOLDEN = 0x9E3779B97F4A7C15


class Index(NamedTuple):
    keys: np.ndarray
    slots: np.ndarray


def index_of(keys: np.ndarray) -> Index:
    """The `keys` are distinct."""
    slots = np.zeros(2 ** int(_SLOTS_A_KEY * len(keys)).bit_length(), dtype=np.uint32)
    index = Index(np.ascontiguousarray(keys, dtype=np.int64), slots)
    _fill(index)
    return index


@step
def hashed(key: int) -> int:
    """32 bits, by Fibonacci hashing. Saved models depend on it as it is."""
    return np.int64(np.uint64(key) * np.uint64(_GOLDEN) >> np.uint64(32))  # type: ignore[return-value]


@step
def place_of(keys: np.ndarray, slots: np.ndarray, key: int) -> int:
    """Or -1, if it is not among the keys."""
    low, slot = len(slots) - 1, _mixed(key)
    high = slot & ~low
    while True:
        entry = slots[np.uint64(slot & low)]
        place = (entry & low) - 1
        if place < 0 or (entry & ~low == high and keys[np.uint64(place)] == key):
            return place
        slot += 1


@step
def find_ngrams(index: Index, line: np.ndarray, size: int, places: np.ndarray) -> None:
    """The place of the n-gram that starts at each position of `line`, or -1."""
    (keys, slots), count = index, len(line) - size + 1
    low = len(slots) - 1
    for start in range(count):
        if start + 2 * AHEAD < count:  # first the slot is fetched, and then the key that it names
            prefetch(slots, _mixed(_key_at(line, start + 2 * AHEAD, size)) & low)
            entry = slots[np.uint64(_mixed(_key_at(line, start + AHEAD, size)) & low)]
            prefetch(keys, (entry & low) - 1)
        places[start] = place_of(keys, slots, _key_at(line, start, size))
    for start in range(max(count, 0), len(line)):
        places[start] = -1


@step
def _key_at(line: np.ndarray, start: int, size: int) -> int:
    at = np.uint64(start)
    key = line[at]
    key = key << 21 | line[at + np.uint64(1)] if size > 1 else key
    return key << 21 | line[at + np.uint64(2)] if size > 2 else key


@step
def _mixed(key: int) -> int:
    """A product's middle bits do not depend on a key's highest, so those are folded in first."""
    return hashed(key ^ key >> 31)


@compiled
def _fill(index: Index) -> None:
    keys, slots = index
    low = len(slots) - 1
    for place in range(len(keys)):
        slot = _mixed(keys[place])
        high = slot & ~low
        while slots[slot & low]:
            slot += 1
        slots[slot & low] = high | place + 1
