"""How often training saw each character, pair and triple: a small language model."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ceclcnn.compiled import compiled, step
from ceclcnn.ngrams.index import Index, hashed, index_of, place_of
from ceclcnn.ngrams.vocabulary import commonest_ngrams
from ceclcnn.spans import Spans

_MOST_NGRAMS = 1_000_000
_UNSEEN_COUNT = 0.2
_SMOOTHING = 2
_BITS_A_PAIR = 12


class CountTable(NamedTuple):
    """The counts as compiled loops read them."""

    places: Index
    counts: np.ndarray
    pair_bits: np.ndarray
    """A Bloom filter of the known pairs, which is small enough to stay in the processor's cache."""
    characters: float


@dataclass(frozen=True, eq=False)
class NgramCounts:
    keys: np.ndarray
    counts: np.ndarray

    def __post_init__(self) -> None:
        if self.keys.shape != self.counts.shape:
            raise ValueError("every n-gram needs a count")

    @classmethod
    def in_texts(cls, texts: Spans) -> Self:
        keys, counts = map(np.concatenate, commonest_ngrams(texts, most=_MOST_NGRAMS))
        # An n-gram that begins with the character 0 has a shorter one's key, and gives way to it.
        keys, firsts = np.unique(keys, return_index=True)
        return cls(keys, counts[firsts].astype(np.float32))

    def arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.keys, "counts": self.counts}

    @cached_property
    def table(self) -> CountTable:
        pairs = self.keys[self.keys < 1 << 42]
        pair_bits = np.zeros(2 ** (len(pairs) * _BITS_A_PAIR // 8).bit_length(), dtype=np.uint8)
        _set_bits(pairs, pair_bits)
        characters = float(self.counts[self.keys < 1 << 21].sum())
        return CountTable(index_of(self.keys), self.counts, pair_bits, characters)


@step
def key_of(first: int, second: int) -> int:
    """`first` is a character or a pair's key."""
    return first << 21 | second


@step
def count_of(table: CountTable, key: int) -> float:
    place = place_of(table.places.keys, table.places.slots, key)
    return table.counts[place] if place >= 0 else 0.0


@step
def is_known(table: CountTable, key: int) -> bool:
    return place_of(table.places.keys, table.places.slots, key) >= 0


@step
def may_be_known(pair_bits: np.ndarray, first: int, second: int) -> bool:
    """True for every known pair, and false for nearly all others."""
    bit = hashed(key_of(first, second))
    return _two_bits(bit) & ~pair_bits[np.uint64(bit >> 3 & len(pair_bits) - 1)] == 0


@step
def _two_bits(bit: int) -> int:
    return 1 << (bit & 7) | 1 << (bit >> 29)


@step
def frequency(table: CountTable, character: int) -> float:
    return (count_of(table, character) + _UNSEEN_COUNT) / table.characters


@step
def probability(table: CountTable, first: int, second: int, third: int) -> float:
    """Of the third character after the others. The less these were seen, the less they count."""
    chance = frequency(table, third)
    for context in second, key_of(first, second):
        seen = count_of(table, context)
        prior = _SMOOTHING * np.sqrt(seen + 1)
        chance = (count_of(table, key_of(context, third)) + prior * chance) / (seen + prior)
    return chance


@compiled
def _set_bits(pairs: np.ndarray, pair_bits: np.ndarray) -> None:
    for key in pairs:
        bit = hashed(key)
        pair_bits[bit >> 3 & len(pair_bits) - 1] |= _two_bits(bit)
