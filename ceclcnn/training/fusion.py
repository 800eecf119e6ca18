"""How much each part of a model counts, by maximum likelihood on validation data."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

# How hard the weights are held to their usual values. It matters when validation has a few dozen
# rows, which could otherwise be fitted perfectly with certainty that nothing warrants.
_PULL = 3.0


def fit_weights(
    scores: list[np.ndarray], labels: np.ndarray, *, usual: list[float], even_classes: bool
) -> np.ndarray:
    """Positive weights for the (texts, classes) `scores`, whose weighted sum is then calibrated."""
    if len(labels) == 0:
        return np.array(usual)
    parts = np.stack(scores, axis=-1).astype(np.float64) * usual
    counts = np.bincount(labels)
    importance = (
        counts[counts > 0].mean() / counts[labels] if even_classes else np.ones(len(labels))
    )
    rows = np.arange(len(labels))

    def loss(log_factors: np.ndarray) -> tuple[float, np.ndarray]:
        factors = np.exp(log_factors)
        log_probabilities = log_softmax(parts @ factors, axis=1)
        expected = np.einsum("nc,nck->nk", np.exp(log_probabilities), parts)
        value = -importance @ log_probabilities[rows, labels] + _PULL * log_factors @ log_factors
        gradient = importance @ (expected - parts[rows, labels]) * factors + 2 * _PULL * log_factors
        return value / len(labels), gradient / len(labels)

    found = minimize(loss, np.zeros(len(usual)), jac=True, bounds=[(-8, 4)] * len(usual))
    return np.exp(found.x) * usual
