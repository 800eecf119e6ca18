"""Layers that learn by whole-batch gradient descent with momentum.

A layer gives `inputs @ weights + bias`; `step` takes the loss's gradient by those outputs.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

MOMENTUM = 0.9

Matrix: TypeAlias = np.ndarray | sparse.csr_array


def centred_sigmoid(values: np.ndarray) -> np.ndarray:
    """sigmoid(values) - 1/2.

    The next layer's bias could absorb the half, so the network is the paper's; but with it left
    in, hundreds of units all push the same way and the paper's rates oscillate or stall.
    """
    result = np.tanh(values * 0.5)
    result *= 0.5
    return result


class Parameter:
    def __init__(self, value: np.ndarray) -> None:
        self.value = value
        self._velocity = np.zeros_like(value)

    def step(self, scaled_gradient: np.ndarray) -> None:
        self._velocity *= MOMENTUM
        self._velocity -= scaled_gradient
        self.value += self._velocity


@dataclass
class Weights:
    matrix: np.ndarray
    bias: np.ndarray


class PlainLayer:
    """Trains `start` in place."""

    def __init__(self, start: Weights) -> None:
        self._matrix, self._bias = Parameter(start.matrix), Parameter(start.bias)

    def forward(self, inputs: Matrix) -> np.ndarray:
        return inputs @ self._matrix.value + self._bias.value

    def squared_norm(self) -> float:
        return float(np.vdot(self._matrix.value, self._matrix.value))

    def step(
        self, inputs: Matrix, gradient: np.ndarray, rate: float, decay: float = 0, l1: float = 0
    ) -> None:
        gradient = rate * gradient
        update = inputs.T @ gradient
        if decay:
            update += rate * decay * self._matrix.value
        if l1:
            update += rate * l1 * np.sign(self._matrix.value)
        self._matrix.step(update)
        self._bias.step(gradient.sum(axis=0))

    def weights(self) -> Weights:
        return Weights(self._matrix.value, self._bias.value)


class GramLayer:
    """A first layer that takes the same steps as `PlainLayer` without touching its weights.

    With the same inputs X (n, a) at every step, each update is Xᵀ · gradient plus a multiple of
    the weights, so the weights stay `scale · start + Xᵀ · dual`. Only `scale` and the dual
    coefficients (n, width) change, and a step costs n · n · width where the plain one costs
    2 · n · a · width.
    """

    def __init__(self, start: Weights, inputs: Matrix) -> None:
        self._start, self._inputs = start.matrix, inputs
        gram = inputs @ inputs.T
        self._gram = gram.toarray() if isinstance(gram, sparse.sparray) else gram
        self._projected = inputs @ start.matrix
        self._start_norm = float(np.vdot(start.matrix, start.matrix))
        self._scale = Parameter(np.ones((), dtype=start.matrix.dtype))
        self._dual = Parameter(np.zeros_like(self._projected))
        self._gram_dual = np.zeros_like(self._projected)
        self._bias = Parameter(start.bias)

    def forward(self, inputs: Matrix) -> np.ndarray:
        assert inputs is self._inputs
        return self._scale.value * self._projected + self._gram_dual + self._bias.value

    def squared_norm(self) -> float:
        scale, dual = float(self._scale.value), self._dual.value
        cross = 2 * scale * np.vdot(self._projected, dual)
        return scale**2 * self._start_norm + float(cross + np.vdot(dual, self._gram_dual))

    def step(
        self, inputs: Matrix, gradient: np.ndarray, rate: float, decay: float = 0, l1: float = 0
    ) -> None:
        assert inputs is self._inputs and not l1  # the signs of the weights lie outside the span
        self._scale.step(rate * decay * self._scale.value)
        self._dual.step(rate * (gradient + decay * self._dual.value if decay else gradient))
        self._bias.step(rate * gradient.sum(axis=0))
        self._gram_dual = self._gram @ self._dual.value

    def weights(self) -> Weights:
        matrix = self._inputs.T @ self._dual.value
        matrix += self._scale.value * self._start
        return Weights(matrix, self._bias.value)
