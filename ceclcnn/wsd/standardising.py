"""Joins a pretrained encoder's vectors of targets to the weighted features, on a common scale."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

# The vector's share of the inner product of two instances, as in features.py.
_SHARE = {"ja": 1.0, "en": 5.0}
# The joined features fit wrong labels too easily. This factor on their inner product regularises
# every learner more: for the SVM it is a C of 0.3.
_SHRINKAGE = 0.3


@dataclass(frozen=True)
class Standardiser:
    centres: dict[str, np.ndarray]
    """Each word's mean vector in training. Most of a vector only says which word it is of."""
    spread: np.ndarray
    """Each dimension's deviation from those means, over all words: one has too few instances.
    Without it, a few very large dimensions would drown the others in encoders such as XLM-R."""

    @classmethod
    def fit(cls, vectors: dict[str, np.ndarray]) -> Self:
        """From each word's (instances, size) vectors."""
        centres = {word: own.mean(axis=0) for word, own in vectors.items()}
        squares = np.sum([len(own) * own.var(axis=0) for own in vectors.values()], axis=0)
        variances = squares / max(sum(len(own) - 1 for own in vectors.values()), 1)
        # With few instances a dimension may hardly vary by chance, and must not be blown up.
        return cls(centres, np.sqrt(variances + 0.1 * np.median(variances) + 1e-6))

    def joined(
        self, matrix: sparse.csr_array, vectors: np.ndarray, word: str, language: str
    ) -> sparse.csr_array:
        standard = (vectors - self.centres[word]) / self.spread
        dense = sparse.csr_array(standard * math.sqrt(_SHARE[language] / len(self.spread)))
        both = sparse.hstack([matrix, dense], format="csr", dtype=np.float32)
        return both * math.sqrt(_SHRINKAGE)
