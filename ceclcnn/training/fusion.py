"""How much each part of a model counts, by maximum likelihood on validation data."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

# How hard the weights are held to their usual values. It matters when validation has a few dozen
# rows, which could otherwise be fitted perfectly with certainty that nothing warrants.
_PULL = 3.0
# Less certainty needs less proof, so all weights may fall together against a much weaker pull.
_PULL_ON_DOUBT = 0.2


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

    pulls = np.array([_PULL_ON_DOUBT] + [_PULL] * len(usual))

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        """`logs` are those of a factor on all the weights, then of one on each."""
        factors = np.exp(logs[0] + logs[1:])
        log_probabilities = log_softmax(parts @ factors, axis=1)
        expected = np.einsum("nc,nck->nk", np.exp(log_probabilities), parts)
        value = -importance @ log_probabilities[rows, labels] + pulls @ logs**2
        slopes = importance @ (expected - parts[rows, labels]) * factors
        return value / len(labels), (np.append(slopes.sum(), slopes) + 2 * pulls * logs) / len(
            labels
        )

    bounds = [(-6, 0)] + [(-6, 4)] * len(usual)
    logs = minimize(loss, np.zeros(len(pulls)), jac=True, bounds=bounds).x
    return np.exp(logs[0] + logs[1:]) * usual
