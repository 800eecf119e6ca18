"""TF-IDF of character 1-, 2- and 3-grams, computed on integer arrays.

Three code points of 21 bits make an exact 64-bit key, with no strings and no hashing. As fitted,
the rows are those of scikit-learn's TfidfVectorizer (sublinear, L2) on texts that carry start and
end marks.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ceclcnn.compiled import compiled
from ceclcnn.ngrams.index import AHEAD, Index, find_ngrams, hashed, index_of
from ceclcnn.ngrams.lanes import prefetch
from ceclcnn.spans import CODE_POINTS, Spans

if TYPE_CHECKING:
    from scipy import sparse

SIZES = (1, 2, 3)
START, END = CODE_POINTS, CODE_POINTS + 1

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Sparse rows: values, their columns, and the edges between which each row's entries lie."""


@dataclass(frozen=True)
class Features:
    vocabulary: list[np.ndarray]
    """The keys of each size of n-gram. Columns follow them in order."""
    scales: np.ndarray
    """What each column's 1 + log(count) is multiplied by."""
    norm_power: float = 1.0
    """A row is divided by this power of its Euclidean length."""

    def __post_init__(self) -> None:
        if sum(map(len, self.vocabulary)) != len(self.scales):
            raise ValueError("every n-gram needs a scale")

    @classmethod
    def unscaled(cls, vocabulary: list[np.ndarray]) -> "Features":
        return cls(vocabulary, np.ones(sum(map(len, vocabulary)), dtype=np.float32))

    def columns(self, texts: Spans) -> np.ndarray:
        """(sizes, positions): the column of the n-gram that starts there, or -1.

        Positions run through the texts end to end, each between its start and end marks.
        """
        return _columns(texts.arrays(), self.indexes)

    def counted(self, texts: Spans) -> Rows:
        """How often each text has each known n-gram."""
        return _counted(texts.arrays(), self.indexes)

    def rows(self, texts: Spans) -> Rows:
        """The features of the texts."""
        return _weighted(self.counted(texts), self.scales, float(self.norm_power))

    def frequencies(self, texts: Spans) -> "sparse.csr_array":
        """1 + log(count) of each known n-gram."""
        from scipy import sparse  # slow to import, and only training needs it

        counts, *places = self.counted(texts)
        values = 1 + np.log(counts, dtype=np.float32)
        return sparse.csr_array((values, *places), (len(texts), len(self.scales))).sorted_indices()

    @cached_property
    def indexes(self) -> tuple[Index, ...]:
        return tuple(map(index_of, self.vocabulary))


def marked(texts: Spans) -> np.ndarray:
    """The texts end to end, each between its start and end marks."""
    return marked_line(texts.arrays())


@compiled
def marked_line(texts: tuple[np.ndarray, ...]) -> np.ndarray:
    (symbols, starts, lengths), size = texts, 0
    for length in lengths:
        size += length + 2
    line, at = np.empty(size, np.int64), 0
    for number in range(len(starts)):
        for place in range(lengths[number]):
            line[at + 1 + place] = symbols[starts[number] + place]
        line[at], line[at + 1 + lengths[number]] = START, END
        at += lengths[number] + 2
    return line


@compiled
def _columns(texts: tuple[np.ndarray, ...], indexes: tuple[Index, ...]) -> np.ndarray:
    line, first_column = marked_line(texts), 0
    columns = np.empty((len(indexes), len(line)), np.int32)
    for extra in range(len(indexes)):
        # An n-gram that runs into the next text needs no check: it is in no vocabulary.
        places = columns[extra]
        find_ngrams(indexes[extra], line, extra + 1, places)
        for start in range(len(line)):
            places[start] += first_column * (places[start] >= 0)
        first_column += len(indexes[extra].keys)
    return columns


@compiled
def _counted(texts: tuple[np.ndarray, ...], indexes: tuple[Index, ...]) -> Rows:
    """A small hash table of entries finds a text's repeats. Earlier texts' entries are free."""
    found, lengths, room = _columns(texts, indexes), texts[2], 1024
    counts, columns = np.empty(found.size, np.int32), np.empty(found.size, np.int32)
    edges = np.empty(len(lengths) + 1, np.int32)
    for length in lengths:
        while room < 4 * len(found) * (length + 2):
            room *= 2
    entries = np.empty(room, np.int32)
    for slot in range(room):
        entries[slot] = -1
    start = size = edges[0] = 0
    for number in range(len(lengths)):
        first, stop = size, start + lengths[number] + 2
        for extra in range(len(found)):
            for position in range(start, stop):
                column = found[extra, position]
                if column < 0:
                    continue
                slot = hashed(column) & room - 1
                while entries[slot] >= first and columns[entries[slot]] != column:
                    slot = slot + 1 & room - 1
                if entries[slot] >= first:
                    counts[entries[slot]] += 1
                else:
                    entries[slot], columns[size], counts[size] = size, column, 1
                    size += 1
        start, edges[number + 1] = stop, size
    return counts[:size], columns[:size], edges


@compiled
def _weighted(rows: Rows, scales: np.ndarray, norm_power: float) -> Rows:
    counts, columns, edges = rows
    values = np.empty(len(counts), np.float32)
    for row in range(len(edges) - 1):
        squares = 0.0
        for entry in range(edges[row], edges[row + 1]):
            prefetch(scales, columns[min(entry + AHEAD, len(columns) - 1)])
            frequency = 1.0 if counts[entry] == 1 else 1 + np.log(counts[entry])
            values[entry] = frequency * scales[columns[entry]]
            squares += values[entry] * values[entry]
        shrink = squares ** (-norm_power / 2)
        for entry in range(edges[row], edges[row + 1]):
            values[entry] *= shrink
    return values, columns, edges
