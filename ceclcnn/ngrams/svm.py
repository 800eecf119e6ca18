"""The linear SVM, each class against the rest, and the search for its settings."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ceclcnn.ngrams.descent import SIDE_BY_SIDE, Rows, descend
from ceclcnn.progress import log

_COSTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16)


class Choice(NamedTuple):
    cost: float
    balanced: bool


class Linear(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray


def solve_svm(rows: Rows, labels: np.ndarray, choice: Choice) -> Linear:
    """`labels` are as in `Examples`. The costs are those of scikit-learn's LinearSVC."""
    if labels.ndim == 2:
        of_positives = np.array([rows.weights[own].sum() for own in labels.T])
        sides = np.stack([rows.weights.sum() - of_positives, of_positives], axis=1)
        costs = _costs(sides, choice)
        weights, bias = _in_groups(rows, lambda group: labels[:, group], costs)
        for label in np.flatnonzero(labels.all(axis=0) | ~labels.any(axis=0)):
            weights[:, label], bias[label] = 0, 1 if labels[0, label] else -1
        weights *= 2  # the gap between two classes' scores
        return Linear(weights, 2 * bias)
    of_class = _costs(np.bincount(labels, rows.weights), choice)
    if len(of_class) == 2:
        weights, bias = descend(rows, labels[:, None] == 1, of_class[None])
        return Linear(np.hstack([-weights, weights]), np.hstack([-bias, bias]))
    classes = np.arange(len(of_class))
    costs = np.stack([np.full(len(classes), choice.cost), of_class], axis=1)
    return _in_groups(rows, lambda group: labels[:, None] == classes[group], costs)


def _costs(totals: np.ndarray, choice: Choice) -> np.ndarray:
    """Of a row of each class. The last axis of `totals` has the classes' weights."""
    costs = np.full(totals.shape, float(choice.cost))
    if choice.balanced:
        costs *= totals.mean(axis=-1, keepdims=True) / np.where(totals > 0, totals, 1)
    return costs


def _in_groups(rows: Rows, positive: Callable[[slice], np.ndarray], costs: np.ndarray) -> Linear:
    weights = np.empty((len(rows.scales), len(costs)), dtype=np.float32)
    bias = np.empty(len(costs))
    for first in range(0, len(costs), SIDE_BY_SIDE):
        group = slice(first, first + SIDE_BY_SIDE)
        weights[:, group], bias[group] = descend(rows, positive(group), costs[group])
    return Linear(weights, bias)


def search_svm(
    trial: Callable[[Choice], tuple[float, list[Linear]]], *, may_balance: bool
) -> tuple[Choice, list[Linear]]:
    """With and without class weights, climb from a cost of 1 while the held-out merit rises.

    A `trial` gives a choice's merit and each fold's SVM. The best choice's SVMs are returned too.
    """
    best: tuple[float, Choice, list[Linear]] | None = None

    @cache
    def merit(index: int, balanced: bool) -> float:
        nonlocal best
        choice = Choice(_COSTS[index], balanced)
        total, svms = trial(choice)
        if best is None or total > best[0]:
            best = total, choice, svms
        return total

    for balanced in (True, False) if may_balance else (False,):
        for direction in (1, -1):
            index = _COSTS.index(1)
            while 0 <= index + direction < len(_COSTS):
                if merit(index, balanced) >= merit(index + direction, balanced):
                    break
                index += direction
    assert best is not None
    _, choice, svms = best
    log.info("n-gram SVM: C=%g%s", choice.cost, ", with balanced classes" * choice.balanced)
    return choice, svms
