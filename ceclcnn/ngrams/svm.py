"""The linear SVM, solved exactly by liblinear, and the search for its settings."""

import threading
import warnings
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ceclcnn.progress import log

_COSTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16)
_SCORES_A_STEP = 4_000_000
# liblinear shuffles with one generator for the whole process.
_LIBLINEAR = threading.Lock()


class Rows(NamedTuple):
    matrix: sparse.csr_array
    labels: np.ndarray
    weights: np.ndarray


class Choice(NamedTuple):
    cost: float
    balanced: bool


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, rows: sparse.csr_array) -> np.ndarray:
        return rows @ self.weights + self.bias

    def merit(self, rows: Rows) -> float:
        """The weight of the rows that it gets right; with several labels, theirs times micro F1."""
        step = _SCORES_A_STEP // len(self.bias)
        blocks = (
            self.scores(rows.matrix[at : at + step]) for at in range(0, len(rows.labels), step)
        )
        if rows.labels.ndim == 1:
            best = np.concatenate([scores.argmax(1) for scores in blocks])
            return float(rows.weights @ (best == rows.labels))
        found = np.concatenate([scores > 0 for scores in blocks])
        right, *sizes = (rows.weights @ x.sum(1) for x in (found & rows.labels, found, rows.labels))
        return float(rows.weights.sum() * 2 * right / (sum(sizes) or 1))


def solve_svm(rows: Rows, choice: Choice) -> Linear:
    if rows.labels.ndim == 1:
        weights, bias = _liblinear(rows, choice)
        if len(bias) == 1:  # scikit-learn keeps one side of a two-class problem
            weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
        return Linear(np.ascontiguousarray(weights, dtype=np.float32), bias)
    matrix = rows.matrix.astype(np.float64)  # once, and not in every fit
    weights = np.zeros((matrix.shape[1], rows.labels.shape[1]), dtype=np.float32)
    bias = np.where(rows.labels[0], 1.0, -1.0)  # for a label that is in all rows, or in none
    for label in np.flatnonzero((rows.labels != rows.labels[0]).any(axis=0)):
        own = Rows(matrix, rows.labels[:, label], rows.weights)
        weights[:, [label]], bias[[label]] = _liblinear(own, choice)
    return Linear(2 * weights, 2 * bias)  # the gap between two classes' scores


def _liblinear(rows: Rows, choice: Choice) -> tuple[np.ndarray, np.ndarray]:
    class_weight = "balanced" if choice.balanced else None
    # 0.05 is half of liblinear's own default tolerance; scikit-learn's takes several times as long.
    svm = LinearSVC(C=choice.cost, class_weight=class_weight, dual=True, tol=0.05, random_state=0)
    with _LIBLINEAR, warnings.catch_warnings():
        # Only a cost far too high for the data runs out of iterations, and validation rejects it.
        warnings.simplefilter("ignore", ConvergenceWarning)
        # With many small classes, scikit-learn wonders whether the labels are measurements.
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm.fit(rows.matrix, rows.labels, rows.weights)
    return svm.coef_.T, svm.intercept_


def search_svm(
    folds: list[tuple[Rows, Rows | None]], *, may_balance: bool
) -> tuple[Choice, list[Linear]]:
    """With and without class weights, climb from a cost of 1 while held-out accuracy rises.

    A fold is training rows and held-out ones. Also returns each fold's SVM under the best choice.
    """
    best: tuple[float, Choice, list[Linear]] | None = None

    @cache
    def right(index: int, balanced: bool) -> float:
        nonlocal best
        choice = Choice(_COSTS[index], balanced)
        svms = [solve_svm(train, choice) for train, _ in folds]
        held_out = zip(svms, (rows for _, rows in folds), strict=True)
        total = sum(svm.merit(rows) for svm, rows in held_out if rows is not None)
        if best is None or total > best[0]:
            best = total, choice, svms
        return total

    for balanced in (True, False) if may_balance else (False,):
        for direction in (1, -1):
            index = _COSTS.index(1)
            while 0 <= index + direction < len(_COSTS):
                if right(index, balanced) >= right(index + direction, balanced):
                    break
                index += direction
    assert best is not None
    _, choice, svms = best
    log.info("n-gram SVM: C=%g%s", choice.cost, ", with balanced classes" * choice.balanced)
    return choice, svms
