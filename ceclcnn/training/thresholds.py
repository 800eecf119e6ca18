"""With several labels a text, each label gets a calibration and a threshold of its own."""

import numpy as np

from ceclcnn.probabilities import sigmoid

# How hard a label's slope is held to 1 and its offset to 0, where the fusion put them for all.
_REGULARISATION = np.array([10.0, 1.0])
_NEWTON_STEPS = 25
_LOWEST_THRESHOLD = 0.1


def platt_scaling(
    scores: np.ndarray, for_length: np.ndarray, truth: np.ndarray, importance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The slope and the offset of each label's logistic regression on its own scores."""
    inputs = np.stack([scores, np.ones_like(scores)], axis=-1) * for_length[:, None, None]
    logits, changes = inputs[..., 0], np.zeros((scores.shape[1], 2))
    for _ in range(_NEWTON_STEPS):
        chances = sigmoid(logits + (inputs * changes).sum(axis=-1))
        errors, curvature = (
            importance[:, None] * x for x in (chances - truth, chances * (1 - chances))
        )
        gradient = np.einsum("nl,nli->li", errors, inputs) + _REGULARISATION * changes
        hessian = np.einsum("nl,nli,nlj->lij", curvature, inputs, inputs) + np.diag(_REGULARISATION)
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        if (size := np.abs(step).max(axis=1, keepdims=True)).max() < 1e-3:
            break
        changes -= step / np.maximum(1, 2 * size)  # far from the optimum, a full step overshoots
    return (1 + changes[:, 0]).clip(min=0.01), changes[:, 1]


def best_thresholds(chances: np.ndarray, truth: np.ndarray, importance: np.ndarray) -> list[float]:
    """Half of each label's best F1 on these rows.

    That is the best threshold for calibrated probabilities (Lipton, Elkan and Naryanaswamy 2014),
    and steadier than the one at which these rows happen to peak.
    """
    order = np.argsort(-chances, axis=0, kind="stable")
    found = np.cumsum(importance[order] * np.take_along_axis(truth, order, axis=0), axis=0)
    best_f1 = (2 * found / (np.cumsum(importance[order], axis=0) + found[-1])).max(axis=0)
    return np.where(truth.any(axis=0), best_f1 / 2, 0.5).clip(min=_LOWEST_THRESHOLD).tolist()
