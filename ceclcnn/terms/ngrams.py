"""A trained linear model over n-gram features."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow

from ceclcnn.ngrams.features import SIZES, Features
from ceclcnn.spans import Spans, mean_by_owner
from ceclcnn.terms.term import State, Term

_FEWEST_CHARACTERS_A_THREAD = 16_384


@dataclass(frozen=True)
class NgramsTerm(Term):
    kind = "ngrams"
    features: Features
    weights: np.ndarray
    """(features, classes). Saved in half precision, so they hold only values that it has."""
    bias: np.ndarray
    longest_piece: int
    """A longer text is cut into equal pieces, and their scores are averaged."""

    def scores(self, texts: Spans) -> np.ndarray:
        threads = pyarrow.cpu_count()  # it heeds OMP_NUM_THREADS and the process's affinity
        pieces, owners = texts.pieces(self.longest_piece)
        share = int((pieces.lengths + 1).sum()) // threads + 1
        if threads == 1 or share < _FEWEST_CHARACTERS_A_THREAD:
            margins = self._margins(pieces)
        else:  # NumPy, pandas and SciPy all let go of the interpreter's lock here
            with ThreadPoolExecutor(threads) as pool:
                parts = (pieces[block] for block in pieces.blocks(share))
                margins = np.concatenate(list(pool.map(self._margins, parts)))
        return mean_by_owner(margins, owners) + self.bias

    def _margins(self, pieces: Spans) -> np.ndarray:
        return np.concatenate([rows @ self.weights for rows in self.features.matrices(pieces)])

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Each character's part in `(scores - bias) @ direction`; the parts add up to it."""
        pieces, _ = text.pieces(self.longest_piece)
        parts = [self._attribute(pieces[i : i + 1], direction) for i in range(len(pieces))]
        return np.concatenate(parts) / len(pieces)

    def _attribute(self, piece: Spans, direction: np.ndarray) -> np.ndarray:
        (row,) = self.features.matrices(piece)
        columns, length = self.features.columns(piece), piece.lengths[0]
        slots, positions = np.nonzero(columns >= 0)
        entries = np.searchsorted(row.indices, columns[slots, positions])
        terms = row.data * (self.weights[row.indices] @ direction) / np.bincount(entries)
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
        weights = arrays["weights"].astype(np.float32)
        return cls(features, weights, arrays["bias"], header["longest_piece"])
