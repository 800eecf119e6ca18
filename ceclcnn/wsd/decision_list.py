"""Yarowsky's decision list: the one most telling feature that is present decides."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from ceclcnn.wsd.decisions import Decision, DecisionClassifier
from ceclcnn.wsd.layers import Weights


class DecisionList(DecisionClassifier):
    """Rules rank by the smoothed log-odds of a sense, given a feature, against all other senses.

    A rule needs odds above 1. Ties, and instances that meet no rule, go to the commoner sense.
    """

    def __init__(self, *, smoothing: float = 3.0) -> None:
        self.smoothing = smoothing

    def fit(self, X: Any, y: Any) -> Self:
        inputs, labels = self._training_data(X, y)
        senses = np.eye(len(self.classes_), dtype=np.float32)[labels]
        counts = (inputs > 0).T @ senses
        others = counts.sum(axis=1, keepdims=True) - counts
        log_odds = np.log((counts + self.smoothing) / (others + self.smoothing))
        tie_break = 1e-3 * senses.mean(axis=0)
        self.decision_ = Decision([Weights(log_odds.clip(0), tie_break)], strongest_only=True)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on continuous data: it sees only what is above 0
        return tags
