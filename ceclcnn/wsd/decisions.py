"""A trained learner of any kind as plain arrays, which is all that a model file needs to hold."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ceclcnn.wsd.layers import Matrix, Weights, centred_sigmoid


@dataclass
class Decision:
    stack: list[Weights]
    """Sigmoid layers, if any, and then one output for each sense."""
    strongest_only: bool = False
    """A decision list: a sense scores what its best feature does, not what they sum to."""

    def scores(self, inputs: Matrix) -> np.ndarray:
        *hidden, top = self.stack
        if self.strongest_only:
            present = sparse.csr_array(inputs > 0)
            best = [present.multiply(column).max(axis=1).toarray() for column in top.matrix.T]
            return np.column_stack(best) + top.bias
        for weights in hidden:
            inputs = centred_sigmoid(inputs @ weights.matrix + weights.bias)
        return inputs @ top.matrix + top.bias


class DecisionClassifier(ClassifierMixin, BaseEstimator):
    """What our estimators share: `fit` sets `decision_`."""

    decision_: Decision

    def predict(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return self.classes_[scores.argmax(axis=1)]

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "decision_")
        return self.decision_.scores(self._like_training(X))

    def _like_training(self, X: Any) -> sparse.csr_array:
        checked = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        return sparse.csr_array(checked)

    def _training_data(self, X: Any, y: Any) -> tuple[sparse.csr_array, np.ndarray]:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        return sparse.csr_array(X), labels

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def decision_of(estimator: BaseEstimator) -> Decision:
    if isinstance(estimator, DecisionClassifier):
        return estimator.decision_
    if isinstance(estimator, DummyClassifier):
        bias = estimator.class_prior_
        matrix = np.zeros((len(bias), estimator.n_features_in_))
    elif isinstance(estimator, MultinomialNB):
        matrix, bias = estimator.feature_log_prob_, estimator.class_log_prior_
    else:
        matrix, bias = np.atleast_2d(estimator.coef_), np.atleast_1d(estimator.intercept_)
        if len(matrix) == 1:  # two senses share one margin
            matrix, bias = np.vstack([-matrix, matrix]), np.hstack([-bias, bias])
    return Decision([Weights(matrix.T.astype(np.float32), bias.astype(np.float32))])
