"""The linear SVM, solved exactly by liblinear, and the search for its settings."""

import warnings
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ceclcnn.progress import log

_COSTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16)


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, rows: sparse.csr_array) -> np.ndarray:
        return rows @ self.weights + self.bias


def solve_svm(rows: sparse.csr_array, labels: np.ndarray, *, cost: float, balanced: bool) -> Linear:
    # 0.05 is half of liblinear's own default tolerance; scikit-learn's takes several times as long.
    svm = LinearSVC(
        C=cost, class_weight="balanced" if balanced else None, dual=True, tol=0.05, random_state=0
    )
    with warnings.catch_warnings():
        # Only a cost far too high for the data runs out of iterations, and validation rejects it.
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm.fit(rows, labels)
    weights, bias = svm.coef_.T, svm.intercept_
    if len(svm.classes_) == 2:  # scikit-learn keeps one side of a two-class problem
        weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
    return Linear(np.ascontiguousarray(weights, dtype=np.float32), bias)


def search_svm(
    rows: sparse.csr_array,
    labels: np.ndarray,
    validation_rows: sparse.csr_array,
    validation_labels: np.ndarray,
) -> Linear:
    """With and without class weights, climb from a cost of 1 while validation accuracy rises."""
    best: tuple[int, Linear, float, bool] | None = None

    @cache
    def correct(index: int, balanced: bool) -> int:
        nonlocal best
        svm = solve_svm(rows, labels, cost=_COSTS[index], balanced=balanced)
        count = int((svm.scores(validation_rows).argmax(1) == validation_labels).sum())
        if best is None or count > best[0]:
            best = count, svm, _COSTS[index], balanced
        return count

    for balanced in (True, False):
        for direction in (1, -1):
            index = _COSTS.index(1)
            while 0 <= index + direction < len(_COSTS):
                if correct(index, balanced) >= correct(index + direction, balanced):
                    break
                index += direction
    assert best is not None
    log.info("n-gram SVM: C=%g, %s class weights", best[2], "with" if best[3] else "without")
    return best[1]
