"""The training texts' n-gram counts, at four bytes an entry.

An entry holds a column in its upper 20 bits and a count in its lower 12. Scales and row lengths
are applied where the entries are read, so no weighted copy is ever made.
"""

from typing import NamedTuple

import numpy as np

from ceclcnn.compiled import compiled, step
from ceclcnn.ngrams.features import SIZES, Features
from ceclcnn.spans import Spans

_COUNT_BITS = 12
_MOST_COUNT = 1 << _COUNT_BITS
_MOST_COLUMNS = 1 << (32 - _COUNT_BITS)
_FREQUENCIES = 1 + np.log(np.arange(1, _MOST_COUNT + 1), dtype=np.float32)
_BLOCK = 32_768


class CountMatrix(NamedTuple):
    """Row `i` is `entries[edges[i] : edges[i + 1]]`."""

    entries: np.ndarray
    edges: np.ndarray
    columns: int

    @classmethod
    def of(cls, texts: Spans, features: Features) -> "CountMatrix":
        assert len(features.scales) <= _MOST_COLUMNS and texts.lengths.max() <= _MOST_COUNT
        # What is left unfilled is never touched, and so takes no memory.
        entries = np.empty(len(SIZES) * (texts.lengths + 2).sum(), dtype=np.uint32)
        edges = np.zeros(len(texts) + 1, dtype=np.int64)
        for block in texts.blocks(_BLOCK):
            (counts, columns, own_edges), first = features.counted(texts[block]), edges[block.start]
            edges[block.start : block.stop + 1] = first + own_edges
            entries[first : edges[block.stop]] = columns << _COUNT_BITS | counts - 1
        return cls(entries[: edges[-1]], edges, len(features.scales))

    @property
    def rows(self) -> int:
        return len(self.edges) - 1

    def squared_lengths(self, scales: np.ndarray) -> np.ndarray:
        """Of each row of frequencies, once its columns are multiplied by `scales`."""
        return _squared_lengths(self.entries, self.edges, scales)

    def presence(self, labels: np.ndarray | None, weights: np.ndarray) -> np.ndarray:
        """(columns, classes): the weight of each class's rows that have each n-gram.

        `labels` are as in `Examples`. Without them, all the rows are of one class.
        """
        labels = np.zeros(self.rows, dtype=np.int64) if labels is None else labels
        rows, classes = np.nonzero(labels) if labels.ndim == 2 else (np.arange(self.rows), labels)
        totals = np.zeros((self.columns, labels.shape[1] if labels.ndim == 2 else labels.max() + 1))
        pairs = map(np.ascontiguousarray, (rows, classes))
        _add_presence(self.entries, self.edges, *pairs, weights.astype(float), totals)
        return totals.astype(np.float32)


def tf_idf(texts: Spans, vocabulary: list[np.ndarray]) -> tuple[Features, CountMatrix]:
    """Features whose scales are the inverse document frequencies in `texts`, and their counts."""
    matrix = CountMatrix.of(texts, Features.unscaled(vocabulary))
    in_texts = matrix.presence(None, np.ones(len(texts)))[:, 0]
    return Features(vocabulary, 1 + np.log((1 + len(texts)) / (1 + in_texts))), matrix


@step
def unpacked(entry: np.uint32) -> tuple[np.uint32, np.float32]:
    """The column, and 1 + log(count)."""
    return np.uint32(entry >> _COUNT_BITS), _FREQUENCIES[np.uint32(entry & (_MOST_COUNT - 1))]


@compiled
def _squared_lengths(entries: np.ndarray, edges: np.ndarray, scales: np.ndarray) -> np.ndarray:
    squares = np.zeros(len(edges) - 1)
    for row in range(len(squares)):
        total = 0.0
        for entry in entries[edges[row] : edges[row + 1]]:
            column, frequency = unpacked(entry)
            total += (frequency * scales[column]) ** 2
        squares[row] = total
    return squares


@compiled
def _add_presence(
    entries: np.ndarray,
    edges: np.ndarray,
    rows: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    for pair, row in enumerate(rows):
        for entry in entries[edges[row] : edges[row + 1]]:
            totals[unpacked(entry)[0], classes[pair]] += weights[row]
