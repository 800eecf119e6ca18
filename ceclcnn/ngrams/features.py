"""TF-IDF of character n-grams, computed on integer arrays.

A pattern such as "ccc" or "c_c" gives a view (see `views`) for each position of an n-gram, or _
for one that is skipped. Up to three symbols of 21 bits make an exact 64-bit key, with no hashing.
With the plain patterns the result is that of scikit-learn's TfidfVectorizer (sublinear, L2) on
texts that carry start and end marks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ceclcnn.ngrams.views import END, START, viewed
from ceclcnn.spans import Spans, count_up

BLOCK = 32_768
"""Characters handled at a time: few enough for the intermediate arrays to stay in the cache."""


@dataclass(frozen=True)
class Features:
    vocabulary: dict[str, np.ndarray]
    """Each pattern's keys. Columns follow the patterns' order, then the keys'."""
    idf: np.ndarray

    @classmethod
    def fit(
        cls, texts: Spans, patterns: tuple[str, ...], *, most: int
    ) -> tuple["Features", sparse.csr_array]:
        """Learn the `most` commonest n-grams of `texts`, and return the texts' matrix too."""
        marked = _marked(texts)
        found = {pattern: _count_keys(marked, pattern) for pattern in patterns}
        counts = np.concatenate([count for _, count in found.values()])
        kept = np.zeros(len(counts), dtype=bool)
        kept[np.argsort(-counts, kind="stable")[:most]] = True
        edges = np.cumsum([len(keys) for keys, _ in found.values()])
        vocabulary = {
            pattern: keys[keep]
            for (pattern, (keys, _)), keep in zip(
                found.items(), np.split(kept, edges), strict=False
            )
        }
        counter = cls(vocabulary, np.ones(kept.sum(), dtype=np.float32))
        frequencies = sparse.vstack(list(map(counter._frequencies, _blocks(texts))), format="csr")
        in_texts = np.bincount(frequencies.indices, minlength=len(counter.idf))
        features = cls(vocabulary, (1 + np.log((1 + len(texts)) / (1 + in_texts))).astype("f4"))
        return features, features._weighted(frequencies)

    def matrices(self, texts: Spans) -> Iterator[sparse.csr_array]:
        """The (texts, features) matrix, a block of texts at a time."""
        return (self._weighted(self._frequencies(block)) for block in _blocks(texts))

    def columns(self, texts: Spans) -> np.ndarray:
        """(positions, patterns): the column of the n-gram that starts there, or -1.

        Positions run through the texts end to end, each between its start and end marks.
        """
        marked = _marked(texts)
        columns = np.full((len(marked), len(self.vocabulary)), -1, dtype=np.int64)
        first = 0
        for slot, (pattern, index) in enumerate(self._indexes.items()):
            # An n-gram that runs into the next text needs no mask: it is in no vocabulary.
            found = index.get_indexer(_keys(marked, pattern))
            np.add(found, first, out=columns[: len(found), slot], where=found >= 0)
            first += len(index)
        return columns

    @cached_property
    def _indexes(self) -> dict[str, pd.Index]:
        return {pattern: pd.Index(keys) for pattern, keys in self.vocabulary.items()}

    def _frequencies(self, texts: Spans) -> sparse.csr_array:
        """1 + log(count) of each known n-gram, by one sort of (text, column) pairs."""
        columns = self.columns(texts)
        rows = np.arange(len(texts) + 1) << 32
        pairs = (columns | np.repeat(rows[:-1], texts.lengths + 2)[:, None]).ravel()
        pairs = pairs[pairs >= 0]
        pairs.sort()
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        counts, pairs = np.diff(firsts, append=len(pairs)), pairs[firsts]
        arrays = (
            1 + np.log(counts, dtype=np.float32),
            pairs.astype(np.int32),
            np.searchsorted(pairs, rows).astype(np.int32),
        )
        return sparse.csr_array(arrays, shape=(len(texts), len(self.idf)))

    def _weighted(self, matrix: sparse.csr_array) -> sparse.csr_array:
        matrix.data *= self.idf[matrix.indices]
        sizes = np.diff(matrix.indptr)
        squares = np.add.reduceat(matrix.data**2, matrix.indptr[:-1][sizes > 0])
        matrix.data /= np.repeat(np.sqrt(squares), sizes[sizes > 0])
        return matrix


def _blocks(texts: Spans) -> Iterator[Spans]:
    return (texts[block] for block in texts.blocks(BLOCK))


def _marked(texts: Spans) -> np.ndarray:
    ends = np.cumsum(texts.lengths + 2)
    marked = np.full(ends[-1], END, dtype=np.int64)
    marked[ends - texts.lengths - 2] = START
    marked[np.repeat(ends - texts.lengths - 1, texts.lengths) + count_up(texts.lengths)] = (
        texts.flat()
    )
    return marked


def _keys(marked: np.ndarray, pattern: str) -> np.ndarray:
    count = max(0, len(marked) - len(pattern) + 1)
    keys = np.zeros(count, dtype=np.int64)
    for offset, view in enumerate(pattern):
        if view != "_":
            keys <<= 21
            keys |= viewed(marked[offset : offset + count], view)
    return keys


def _count_keys(marked: np.ndarray, pattern: str) -> tuple[np.ndarray, np.ndarray]:
    keys = _keys(marked, pattern)
    within_one_text = np.ones(len(keys), dtype=bool)
    for offset in range(1, len(pattern)):
        within_one_text &= marked[offset : offset + len(keys)] != START
    return np.unique(keys[within_one_text], return_counts=True)
