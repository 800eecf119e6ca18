"""What each n-gram says about the class on its own, by counting."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ceclcnn.ngrams.features import Features

# How many texts' worth of the class shares an n-gram's own counts are mixed with.
_SMOOTHING = 2


def class_evidence(
    frequencies: sparse.csr_array, labels: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """(features, classes): log P(class | n-gram) / P(class), the terms of naive Bayes.

    An SVM learns nothing from the texts that it already gets right by a wide margin, so a rare
    n-gram seen only there keeps a weight of zero. Counting does not miss it.
    """
    shares = np.bincount(labels) / len(labels)
    # Weights count only within a class: a class that matters more has not been seen more often.
    weights = (weights * (np.bincount(labels) / np.bincount(labels, weights))[labels]).astype("f4")
    of_class = sparse.csr_array((weights, (np.arange(len(labels)), labels)))
    counts = (frequencies.sign().T @ of_class).toarray(order="C")
    totals = counts.sum(axis=1, keepdims=True) + _SMOOTHING
    return np.log((counts / shares.astype(np.float32) + _SMOOTHING) / totals)


def sharpened(
    features: Features, frequencies: sparse.csr_array, evidence: np.ndarray, labels: np.ndarray
) -> Features:
    """Scale up the n-grams that tell classes apart, and let a text with more of them say more."""
    shares = (np.bincount(labels) / len(labels)).astype(np.float32)
    divergence = (np.exp(evidence) * evidence) @ shares
    scales = features.scales * (divergence + 0.1) ** 0.35
    # Rows of length 1 on average, as TF-IDF's are, keep the SVM's cost on its usual scale.
    mean_length = np.sqrt(frequencies.power(2) @ scales**2).mean()
    return replace(features, scales=scales / mean_length, norm_power=0.5)
