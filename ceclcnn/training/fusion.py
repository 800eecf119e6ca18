"""How much each part of a model counts, by maximum likelihood on held-out rows."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

# How hard the weights are held to their priors. It matters with a few dozen held-out rows, which
# could otherwise be fitted perfectly with certainty that nothing warrants.
_REGULARISATION = 3.0
# Less certainty needs less proof, so all weights may fall together against a much weaker penalty.
_REGULARISATION_OF_DOUBT = 0.2


def fit_weights(
    scores: list[np.ndarray],
    labels: np.ndarray,
    *,
    priors: list[float],
    importance: np.ndarray,
    log_lengths: np.ndarray,
) -> tuple[np.ndarray, float]:
    """Positive weights for the (texts, classes) `scores`, and an exponent for a text's length.

    The weighted sum, times exp(exponent × `log_lengths`), is then calibrated.
    """
    if labels.ndim == 2:  # each of several labels is a choice between "no" and "yes"
        importance, log_lengths = (x.repeat(labels.shape[1]) for x in (importance, log_lengths))
        scores = [np.pad(each.reshape(-1, 1), ((0, 0), (1, 0))) for each in scores]
        labels = labels.ravel().astype(int)
    parts, rows = np.stack(scores, axis=-1, dtype=np.float64), np.arange(len(labels))
    parts *= priors
    penalties = np.array([_REGULARISATION_OF_DOUBT] + [_REGULARISATION] * (len(priors) + 1))

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        """`logs`: of a factor on all the weights, the exponent, and of a factor on each weight."""
        factors = np.exp(logs[0] + logs[1] * log_lengths[:, None] + logs[2:])
        log_probabilities = log_softmax(np.einsum("nck,nk->nc", parts, factors), axis=1)
        expected = np.einsum("nc,nck->nk", np.exp(log_probabilities), parts)
        value = -importance @ log_probabilities[rows, labels] + penalties @ logs**2
        of_row = importance[:, None] * (expected - parts[rows, labels]) * factors
        gradient = [of_row.sum(), log_lengths @ of_row.sum(axis=1), *of_row.sum(axis=0)]
        return value / len(labels), (gradient + 2 * penalties * logs) / len(labels)

    bounds = [(-6, 0), (-1, 1)] + [(-6, 4)] * len(priors)
    logs = minimize(loss, np.zeros(len(penalties)), jac=True, bounds=bounds).x
    return np.exp(logs[0] + logs[2:]) * priors, float(logs[1])
