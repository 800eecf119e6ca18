"""A trained linear model over n-gram features."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ceclcnn.ngrams.features import Features
from ceclcnn.spans import Spans, mean_by_owner


@dataclass(frozen=True)
class NgramModel:
    features: Features
    weights: np.ndarray
    """(features, classes). Saved in half precision, so they hold only values that it has."""
    bias: np.ndarray
    longest_piece: int
    """A longer text is cut into equal pieces, and their scores are averaged."""

    def scores(self, texts: Spans) -> np.ndarray:
        pieces, owners = texts.pieces(self.longest_piece)
        margins = np.concatenate([rows @ self.weights for rows in self.features.matrices(pieces)])
        return mean_by_owner(margins, owners) + self.bias

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Each character's part in `(scores - bias) @ direction`; the parts add up to it."""
        pieces, _ = text.pieces(self.longest_piece)
        parts = [self._attribute(pieces[i : i + 1], direction) for i in range(len(pieces))]
        return np.concatenate(parts) / len(pieces)

    def _attribute(self, piece: Spans, direction: np.ndarray) -> np.ndarray:
        (row,) = self.features.matrices(piece)
        columns, length = self.features.columns(piece), piece.lengths[0]
        positions, slots = np.nonzero(columns >= 0)
        entries = np.searchsorted(row.indices, columns[positions, slots])
        terms = row.data * (self.weights[row.indices] @ direction) / np.bincount(entries)
        parts = np.zeros(length)
        for slot, pattern in enumerate(self.features.vocabulary):
            offsets = np.flatnonzero(np.array(list(pattern)) != "_")
            # The share of a start or end mark goes to the character next to it.
            characters = (positions[slots == slot, None] + offsets - 1).clip(0, length - 1)
            np.add.at(parts, characters, terms[entries[slots == slot], None] / len(offsets))
        return parts

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        vocabulary = self.features.vocabulary
        arrays = {f"keys.{pattern}": keys for pattern, keys in vocabulary.items()}
        arrays |= {"idf": self.features.idf, "bias": self.bias}
        arrays["weights"] = self.weights.astype(np.float16)
        return {"patterns": list(vocabulary), "longest_piece": self.longest_piece}, arrays

    @classmethod
    def from_state(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> "NgramModel":
        vocabulary = {pattern: arrays[f"keys.{pattern}"] for pattern in header["patterns"]}
        features, weights = Features(vocabulary, arrays["idf"]), arrays["weights"]
        return cls(features, weights.astype(np.float32), arrays["bias"], header["longest_piece"])
