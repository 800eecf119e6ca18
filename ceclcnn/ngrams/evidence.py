"""What each n-gram says about the class on its own, by counting."""

from dataclasses import replace

import numpy as np

from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.matrix import CountMatrix

# How many texts' worth of the class shares an n-gram's own counts are mixed with.
_SMOOTHING = 2


def class_evidence(
    matrix: CountMatrix, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(features, classes): log P(class | n-gram) / P(class), the terms of naive Bayes.

    An SVM learns nothing from the texts that it already gets right by a wide margin, so a rare
    n-gram seen only there keeps a weight of zero. Counting does not miss it. Also returns
    how far each n-gram's classes diverge from the shares of all.
    """
    shares = np.bincount(labels) / len(labels)
    # Weights count only within a class: a class that matters more has not been seen more often.
    weights = weights * (np.bincount(labels) / np.bincount(labels, weights))[labels]
    counts = matrix.presence(labels, weights)
    totals = counts.sum(axis=1, keepdims=True) + _SMOOTHING
    evidence = np.log((counts / shares.astype(np.float32) + _SMOOTHING) / totals)
    return evidence, (np.exp(evidence) * evidence) @ shares.astype(np.float32)


def label_evidence(
    matrix: CountMatrix, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `class_evidence`, where each label stands against its own absence: log-odds."""
    weights = weights / weights.mean()
    shares = ((weights @ labels + 0.5) / (len(labels) + 1)).astype(np.float32)
    counts, totals = matrix.presence(labels, weights), matrix.presence(None, weights)
    chances = (counts + _SMOOTHING * shares) / (totals + _SMOOTHING)
    chances = chances.clip(max=1 - 1e-6)
    of_presence, of_absence = np.log(chances / shares), np.log((1 - chances) / (1 - shares))
    divergence = (chances * of_presence + (1 - chances) * of_absence).sum(axis=1)
    return of_presence - of_absence, divergence


def sharpened(features: Features, matrix: CountMatrix, divergence: np.ndarray) -> Features:
    """Scale up the n-grams that tell classes apart, and let a text with more of them say more."""
    scales = features.scales * (divergence + 0.1) ** 0.35
    # Rows of length 1 on average, as TF-IDF's are, keep the SVM's cost on its usual scale.
    mean_length = float(np.sqrt(matrix.squared_lengths(scales)).mean())
    return replace(features, scales=scales / mean_length, norm_power=0.5)
