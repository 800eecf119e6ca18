"""A trained linear model over n-gram features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ceclcnn.compiled import compiled, in_parallel, step
from ceclcnn.ngrams.features import SIZES, Features, Rows
from ceclcnn.ngrams.index import AHEAD
from ceclcnn.ngrams.lanes import prefetch
from ceclcnn.spans import Spans, mean_by_owner
from ceclcnn.terms.term import State, Term


@dataclass(frozen=True)
class NgramsTerm(Term):
    kind = "ngrams"
    is_compiled = True
    features: Features
    weights: np.ndarray
    """(features, classes). They are saved in half precision, and stay so when loaded."""
    bias: np.ndarray
    longest_piece: int
    """A longer text is cut into equal pieces, and their scores are averaged."""

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.features.scales), len(self.bias)):
            raise ValueError("every n-gram needs a weight for every class")

    def scores(self, texts: Spans) -> np.ndarray:
        pieces, owners = texts.pieces(self.longest_piece)
        return mean_by_owner(np.concatenate(in_parallel(self._margins, pieces)), owners) + self.bias

    def _margins(self, pieces: Spans) -> np.ndarray:
        return _product(self.features.rows(pieces), self._compiled_weights)

    @cached_property
    def _compiled_weights(self) -> np.ndarray:
        """Numba has no half precision, so such weights go to it as their bits."""
        if self.weights.dtype == np.float16:
            return self.weights.view(np.int16)
        return np.ascontiguousarray(self.weights, dtype=np.float32)

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Each character's part in `(scores - bias) @ direction`; the parts add up to it."""
        pieces, _ = text.pieces(self.longest_piece)
        parts = [self._attribute(pieces[i : i + 1], direction) for i in range(len(pieces))]
        return np.concatenate(parts) / len(pieces)

    def _attribute(self, piece: Spans, direction: np.ndarray) -> np.ndarray:
        values, known, _ = self.features.rows(piece)
        columns, length = self.features.columns(piece), piece.lengths[0]
        slots, positions = np.nonzero(columns >= 0)
        order = np.argsort(known)
        entries = order[np.searchsorted(known[order], columns[slots, positions])]
        terms = values * (self.weights[known] @ direction) / np.bincount(entries)
        parts = np.zeros(length)
        for slot, size in enumerate(SIZES):
            # The share of a start or end mark goes to the character next to it.
            characters = (positions[slots == slot, None] + np.arange(size) - 1).clip(0, length - 1)
            np.add.at(parts, characters, terms[entries[slots == slot], None] / size)
        return parts

    def state(self) -> State:
        features = self.features
        arrays = {f"keys{n}": keys for n, keys in zip(SIZES, features.vocabulary, strict=True)}
        arrays |= {"scales": features.scales, "bias": self.bias}
        arrays["weights"] = self.weights.astype(np.float16)
        header = {"norm_power": features.norm_power, "longest_piece": self.longest_piece}
        return State(header, arrays)

    @classmethod
    def restore(cls, state: State) -> Self:
        header, arrays = state
        vocabulary = [arrays[f"keys{size}"] for size in SIZES]
        features = Features(vocabulary, arrays["scales"], header["norm_power"])
        return cls(features, arrays["weights"], arrays["bias"], header["longest_piece"])


@compiled
def _product(rows: Rows, weights: np.ndarray) -> np.ndarray:
    values, columns, edges = rows
    margins = np.empty((len(edges) - 1, weights.shape[1]), np.float32)
    for row in range(len(margins)):
        for label in range(margins.shape[1]):
            margins[row, label] = 0
        for entry in range(edges[row], edges[row + 1]):
            prefetch(weights, columns[min(entry + AHEAD, len(columns) - 1)])
            value, column = values[entry], np.uint32(columns[entry])
            for label in range(margins.shape[1]):
                margins[row, label] += value * _single(weights[column, label])
    return margins


@step
def _single(weight: np.int16 | np.float32) -> np.float32:
    if isinstance(weight, np.float32):
        return weight
    # Moved to a float32's places, a half's bits give its value but for the exponent's bias.
    bits = np.int32(np.int32(weight) << 13 & np.int32(-0x70002000))
    return bits.view(np.float32) * np.float32(2.0**112)
