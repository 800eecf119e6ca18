"""Dual coordinate descent for SVMs with the squared hinge loss, after Hsieh et al. (2008).

The problem is liblinear's, in which the bias is the weight of a constant feature. Up to 15 SVMs
over the same rows descend side by side: an n-gram's weights in all of them and its scale are one
cache line, and fetching that line is most of the work.
"""

from typing import NamedTuple

import numpy as np

from ceclcnn.compiled import compiled, step
from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.lanes import add_scaled, aligned_zeros, load, prefetch, store
from ceclcnn.ngrams.matrix import CountMatrix, unpacked

# Of an n-gram's row of weights. Each is compiled on its own.
_WIDTHS = (2, 4, 16)
SIDE_BY_SIDE = _WIDTHS[-1] - 1
# The duality gap, as a share of the objective. Unlike the largest gradient, by which liblinear
# stops, it asks no more passes of more rows.
_TOLERANCE = 1e-3
# Only a cost far too high for the data gets here, and validation rejects it.
_MOST_PASSES = 300
_ENTRIES_A_CACHE_LINE = 16


class Rows(NamedTuple):
    """A row's value in a column is its frequency × the column's scale × the row's factor."""

    entries: np.ndarray
    edges: np.ndarray
    scales: np.ndarray
    factors: np.ndarray
    squared_lengths: np.ndarray
    """With the constant feature."""
    weights: np.ndarray

    @classmethod
    def of(cls, matrix: CountMatrix, features: Features, weights: np.ndarray) -> "Rows":
        squares = matrix.squared_lengths(features.scales)
        factors = np.where(squares > 0, squares, 1) ** (-features.norm_power / 2)
        lengths = squares * factors**2 + 1
        return cls(matrix.entries, matrix.edges, features.scales, factors, lengths, weights)


def descend(rows: Rows, positive: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(columns, SVMs) weights, and the biases.

    `positive` is (rows, SVMs). `costs` is (SVMs, 2): those of a negative and of a positive row.
    """
    count, svms = positive.shape
    width = next(width for width in _WIDTHS if width > svms)
    # The weights are kept multiplied by their scale, so a score needs none, and a step its square.
    weights, bias = aligned_zeros(len(rows.scales), width), np.zeros(svms)
    weights[:, -1] = rows.scales**2
    duals, positive = np.zeros((count, svms), dtype=np.float32), np.ascontiguousarray(positive)
    generator = np.random.default_rng(0)
    for _ in range(_MOST_PASSES):
        order, state = generator.permutation(count), (weights, bias, duals)
        gaps, objectives = _one_pass(rows, positive, costs, order, state, (0,) * width)
        if (gaps <= _TOLERANCE * objectives).all():
            break
    return weights[:, :svms] / rows.scales[:, None], bias


@compiled
def _one_pass(
    rows: Rows,
    positive: np.ndarray,
    costs: np.ndarray,
    order: np.ndarray,
    state: tuple[np.ndarray, np.ndarray, np.ndarray],
    width: tuple[int, ...],
) -> tuple[np.ndarray, np.ndarray]:
    """Give each row in turn its best dual variables. Estimates each SVM's gap and objective."""
    weights, bias, duals = state
    sums, steps = np.zeros((1, len(width)), np.float32), np.zeros((1, len(width)), np.float32)
    gaps, objectives = np.zeros(len(bias)), np.zeros(len(bias))
    for turn, row in enumerate(order):
        if turn + 4 < len(order):
            _look_ahead(rows, order, turn, weights, duals, positive)
        _multiply(rows, row, weights, sums, width)
        factor, length, moves = rows.factors[row], rows.squared_lengths[row], False
        for svm in range(len(bias)):
            sign, dual = 1.0 if positive[row, svm] else -1.0, duals[row, svm]
            shortfall, change = 1 - sign * (factor * sums[0, svm] + bias[svm]), 0.0
            if dual > 0 or shortfall > 0:
                cost = costs[svm, int(positive[row, svm])] * rows.weights[row]
                curvature = length + 0.5 / cost
                duals[row, svm] = best = max((dual * length + shortfall) / curvature, 0.0)
                change, moves = sign * (best - dual), True
                bias[svm] += change
                gaps[svm] += cost * (change * curvature) ** 2
                objectives[svm] += best / 2
            steps[0, svm] = change * factor
        if moves:
            _add(rows, row, weights, steps, width)
    return gaps, objectives


@step
def _multiply(
    rows: Rows, row: int, weights: np.ndarray, sums: np.ndarray, width: tuple[int, ...]
) -> None:
    """Put the row's frequencies times the `weights` into `sums`."""
    sums[0] = 0
    total = load(sums, 0, width)
    for entry in rows.entries[rows.edges[row] : rows.edges[row + 1]]:
        column, frequency = unpacked(entry)
        total = add_scaled(total, frequency, load(weights, column, width))
    store(sums, 0, total)


@step
def _add(
    rows: Rows, row: int, weights: np.ndarray, steps: np.ndarray, width: tuple[int, ...]
) -> None:
    """Move each SVM's `weights` along the row by its step."""
    lanes = load(steps, 0, width)
    for entry in rows.entries[rows.edges[row] : rows.edges[row + 1]]:
        column, frequency = unpacked(entry)
        value = frequency * weights[column, -1]
        store(weights, column, add_scaled(load(weights, column, width), value, lanes))


@step
def _look_ahead(
    rows: Rows,
    order: np.ndarray,
    turn: int,
    weights: np.ndarray,
    duals: np.ndarray,
    positive: np.ndarray,
) -> None:
    """Rows come in random order, so each thing is asked for once what leads to it has arrived."""
    row = order[turn + 4]
    for of_row in (rows.factors, rows.squared_lengths, rows.weights):
        prefetch(of_row, row)
    prefetch(rows.edges, row)
    prefetch(duals, row)
    prefetch(positive, row)
    row = order[turn + 2]
    for place in range(rows.edges[row], rows.edges[row + 1], _ENTRIES_A_CACHE_LINE):
        prefetch(rows.entries, place)
    row = order[turn + 1]
    for entry in rows.entries[rows.edges[row] : rows.edges[row + 1]]:
        prefetch(weights, unpacked(entry)[0])
