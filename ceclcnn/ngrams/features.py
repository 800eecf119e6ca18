"""TF-IDF of character 1-, 2- and 3-grams, computed on integer arrays.

Three code points of 21 bits make an exact 64-bit key, with no strings and no hashing. As fitted,
the rows are those of scikit-learn's TfidfVectorizer (sublinear, L2) on texts that carry start and
end marks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ceclcnn.spans import CODE_POINTS, Spans

SIZES = (1, 2, 3)
START, END = CODE_POINTS, CODE_POINTS + 1
# Characters handled at a time: few enough for the intermediate arrays to stay in the cache.
_BLOCK = 32_768


@dataclass(frozen=True)
class Features:
    vocabulary: list[np.ndarray]
    """The keys of each size of n-gram. Columns follow them in order."""
    scales: np.ndarray
    """What each column's 1 + log(count) is multiplied by."""
    norm_power: float = 1.0
    """A row is divided by this power of its Euclidean length."""

    @classmethod
    def fit(cls, texts: Spans, *, most: int) -> tuple["Features", sparse.csr_array]:
        """Learn the `most` commonest n-grams of `texts`. Also returns the texts' `frequencies`."""
        vocabulary, _ = commonest_ngrams(texts, most=most)
        counter = cls(vocabulary, np.ones(sum(map(len, vocabulary)), dtype=np.float32))
        frequencies = sparse.vstack(list(map(counter.frequencies, _blocks(texts))), format="csr")
        in_texts = np.bincount(frequencies.indices, minlength=len(counter.scales))
        idf = 1 + np.log((1 + len(texts)) / (1 + in_texts))
        return cls(vocabulary, idf.astype(np.float32)), frequencies

    def matrices(self, texts: Spans) -> Iterator[sparse.csr_array]:
        """The (texts, features) matrix, a block of texts at a time."""
        return (self.weighted(self.frequencies(block)) for block in _blocks(texts))

    def columns(self, texts: Spans) -> np.ndarray:
        """(sizes, positions): the column of the n-gram that starts there, or -1.

        Positions run through the texts end to end, each between its start and end marks.
        """
        line = marked(texts)
        columns, first = np.full((len(SIZES), len(line)), -1, dtype=np.int64), 0
        for row, size, index in zip(columns, SIZES, self._indexes, strict=True):
            # An n-gram that runs into the next text needs no mask: it is in no vocabulary.
            found = index.get_indexer(_keys(line, size))
            row[: len(found)] = np.where(found >= 0, found + first, -1)
            first += len(index)
        return columns

    def frequencies(self, texts: Spans) -> sparse.csr_array:
        """1 + log(count) of each known n-gram, by one sort of (text, column) pairs."""
        rows = np.arange(len(texts) + 1) << 32
        pairs = (self.columns(texts) | np.repeat(rows[:-1], texts.lengths + 2)).ravel()
        pairs = pairs[pairs >= 0]
        pairs.sort()
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        counts, pairs = np.diff(firsts, append=len(pairs)), pairs[firsts]
        arrays = (
            1 + np.log(counts, dtype=np.float32),
            pairs.astype(np.int32),
            np.searchsorted(pairs, rows).astype(np.int32),
        )
        return sparse.csr_array(arrays, shape=(len(texts), len(self.scales)))

    def weighted(self, frequencies: sparse.csr_array) -> sparse.csr_array:
        values = frequencies.data * self.scales[frequencies.indices]
        sizes = np.diff(frequencies.indptr)
        squares = np.add.reduceat(values**2, frequencies.indptr[:-1][sizes > 0])
        values /= np.repeat(squares ** (self.norm_power / 2), sizes[sizes > 0])
        return sparse.csr_array(
            (values, frequencies.indices, frequencies.indptr), frequencies.shape
        )

    @cached_property
    def _indexes(self) -> list[pd.Index]:
        return list(map(hash_index, self.vocabulary))


def commonest_ngrams(texts: Spans, *, most: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The keys of each size, `most` in all, and their counts."""
    line = marked(texts)
    keys, counts = zip(*(_count_keys(line, size) for size in SIZES), strict=True)
    kept = np.zeros(sum(map(len, keys)), dtype=bool)
    kept[np.argsort(-np.concatenate(counts), kind="stable")[:most]] = True
    kept_of_size = np.split(kept, np.cumsum(list(map(len, keys)))[:-1])
    return list(map(np.compress, kept_of_size, keys)), list(map(np.compress, kept_of_size, counts))


def hash_index(keys: np.ndarray) -> pd.Index:
    index = pd.Index(keys)
    # pandas fills a hash table on first use, and two threads at once would spoil it.
    index.get_indexer(np.zeros(1, dtype=np.int64))
    return index


def _blocks(texts: Spans) -> Iterator[Spans]:
    return (texts[block] for block in texts.blocks(_BLOCK))


def marked(texts: Spans) -> np.ndarray:
    """The texts end to end, each between its start and end marks."""
    ends = np.cumsum(texts.lengths + 2)
    line = np.zeros(ends[-1], dtype=np.int64)
    line[ends - texts.lengths - 2], line[ends - 1] = START, END
    line[line == 0] = texts.flat()
    return line


def _keys(line: np.ndarray, size: int) -> np.ndarray:
    keys = line
    for offset in range(1, size):
        keys = keys[:-1] << 21 | line[offset:]
    return keys


def _count_keys(line: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    keys = _keys(line, size)
    within_one_text = np.ones(len(keys), dtype=bool)
    for offset in range(1, size):
        within_one_text &= line[offset : offset + len(keys)] != START
    return np.unique(keys[within_one_text], return_counts=True)
