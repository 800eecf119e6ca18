"""What each n-gram says about the class on its own, by counting. ceclcnn-plus uses it twice."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ceclcnn.ngrams.features import Features

# How many texts' worth of the class shares an n-gram's own counts are mixed with.
_SMOOTHING = 2


def class_evidence(frequencies: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """(features, classes): log P(class | n-gram) / P(class), the terms of naive Bayes.

    An SVM learns nothing from the texts that it already gets right by a wide margin, so a rare
    n-gram seen only there keeps a weight of zero. Counting does not miss it.
    """
    shares = np.bincount(labels) / len(labels)
    of_text = np.repeat(labels, np.diff(frequencies.indptr))
    cells = frequencies.indices.astype(np.int64) * len(shares) + of_text
    counts = np.bincount(cells, minlength=frequencies.shape[1] * len(shares))
    counts = counts.reshape(-1, len(shares)).astype(np.float32)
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
