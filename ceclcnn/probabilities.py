"""The little probability theory that prediction needs. SciPy's takes long to import."""

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    # Along short rows NumPy finds the largest's place far sooner than the largest.
    odds = np.exp(scores - scores[np.arange(len(scores)), scores.argmax(axis=1), None])
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits.clip(min=-700)))


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    within = probabilities.clip(1e-12, 1 - 1e-12)
    return np.log(within / (1 - within))


def wilson_bound(share: np.ndarray | float, trials: np.ndarray | float, z: float) -> np.ndarray:
    """An end of Wilson's interval for a share: the lower one if `z` is negative."""
    spread = np.sqrt(share * (1 - share) / trials + z**2 / (4 * trials**2))
    return np.clip((share + z**2 / (2 * trials) + z * spread) / (1 + z**2 / trials), 0, 1)
