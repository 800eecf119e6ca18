"""How often training saw each character, pair and triple: a small language model."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np
import pandas as pd

from ceclcnn.ngrams.features import commonest_ngrams, hash_index
from ceclcnn.spans import Spans

_MOST_NGRAMS = 1_000_000
_UNSEEN_COUNT = 0.2
_SMOOTHING = 2


@dataclass(frozen=True, eq=False)
class NgramCounts:
    keys: np.ndarray
    counts: np.ndarray

    @classmethod
    def in_texts(cls, texts: Spans) -> Self:
        keys, counts = map(np.concatenate, commonest_ngrams(texts, most=_MOST_NGRAMS))
        # An n-gram that begins with the character 0 has a shorter one's key, and gives way to it.
        keys, firsts = np.unique(keys, return_index=True)
        return cls(keys, counts[firsts].astype(np.float32))

    def of(self, *characters: np.ndarray) -> np.ndarray:
        """The counts of n-grams, given as an array of code points for each of their places."""
        index, counts = self._table
        keys = reduce(lambda key, more: key << 21 | more, characters)
        return counts[index.get_indexer(keys.ravel())].reshape(keys.shape)

    def probability(self, *characters: np.ndarray) -> np.ndarray:
        """Of the last character after the others. The less these were seen, the less they count."""
        if len(characters) == 1:
            return (self.of(*characters) + _UNSEEN_COUNT) / self._characters
        contexts = self.of(*characters[:-1])
        prior = _SMOOTHING * np.sqrt(contexts + 1)
        return (self.of(*characters) + prior * self.probability(*characters[1:])) / (
            contexts + prior
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.keys, "counts": self.counts}

    @cached_property
    def _table(self) -> tuple[pd.Index, np.ndarray]:
        return hash_index(self.keys), np.append(self.counts, np.float32(0))

    @cached_property
    def _characters(self) -> float:
        return float(self.counts[self.keys < 1 << 21].sum())
