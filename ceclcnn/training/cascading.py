"""Choose, on held-out rows, which texts the quick terms may answer alone."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from ceclcnn.cascade import Cascade, margins
from ceclcnn.probabilities import softmax

_ALLOWED_LOSS = 0.002
"""Of accuracy, over all texts."""
# Fewer rows could not show so small a loss.
_FEWEST_ROWS = 300


def fit_cascade(
    quick: np.ndarray,
    slow: np.ndarray,
    offsets: np.ndarray,
    scales: np.ndarray,
    labels: np.ndarray,
    importance: np.ndarray,
) -> Cascade | None:
    """None means that every text needs the slow terms. Logits are (scores + offsets) × scales."""
    if len(labels) < _FEWEST_ROWS:
        return None
    rows, scales = np.arange(len(labels)), scales[:, None]
    # The loss that the whole model expects is far steadier than a count of changed answers.
    whole = softmax((quick + slow + offsets) * scales)
    losses = importance * (whole.max(axis=1) - whole[rows, (quick + offsets).argmax(axis=1)])
    surest_first = np.argsort(-margins(quick), kind="stable")
    sure = surest_first[np.cumsum(losses[surest_first]) <= _ALLOWED_LOSS * len(labels)]
    sure = sure[margins(quick[sure]) > 0]
    if not len(sure):
        return None

    # Half of each target is the whole model's answer, so rows that are all right set no
    # unbounded scale.
    targets = whole[sure]
    targets[np.arange(len(sure)), labels[sure]] += 1

    def loss(scale: float) -> float:
        logs = log_softmax((scale * quick[sure] + offsets) * scales[sure], axis=1)
        return -importance[sure] @ (targets * logs).sum(axis=1)

    scale = minimize_scalar(loss, bounds=(0, 100), method="bounded").x
    return Cascade(float(margins(quick[sure]).min()), float(scale))
