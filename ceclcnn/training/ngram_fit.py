"""Fit the linear terms of a model: the baseline's SVM, or the three terms of ceclcnn-plus."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ceclcnn.ngrams.evidence import class_evidence, sharpened
from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.linear import NgramModel
from ceclcnn.ngrams.svm import Linear, search_svm, solve_svm
from ceclcnn.progress import log
from ceclcnn.spans import count_up
from ceclcnn.windows import LONGEST_PIECE, WINDOW, Examples

_MOST_FEATURES = 1_000_000
_MOST_WEIGHTS = 40_000_000
# liblinear holds every n-gram of every text at once, at about 30 bytes each with our own copy.
MOST_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class LinearTerms:
    features: Features
    longest_piece: int
    terms: list[Linear]
    usual_weights: list[float]

    def scores(self, examples: Examples) -> list[np.ndarray]:
        models = (self._model(term.weights, term.bias) for term in self.terms)
        return [model.scores(examples.texts) for model in models] if len(examples) else []

    def combined(self, factors: np.ndarray) -> NgramModel:
        """All terms share their features, so their weighted sum costs no more than one."""
        weights = np.zeros_like(self.terms[0].weights)
        for factor, term in zip(factors, self.terms, strict=True):
            weights += np.float32(factor) * term.weights
        bias = factors @ np.array([term.bias for term in self.terms])
        return self._model(weights.astype(np.float16).astype(np.float32), bias)

    def _model(self, weights: np.ndarray, bias: np.ndarray) -> NgramModel:
        return NgramModel(self.features, weights, bias, self.longest_piece)


def fit_linear_terms(
    train: Examples, validation: Examples, *, plus: bool, long_documents: bool
) -> LinearTerms:
    longest_piece = WINDOW if long_documents else LONGEST_PIECE
    train = _sampled(train.pieces(longest_piece))
    most = min(_MOST_FEATURES, _MOST_WEIGHTS // (int(train.labels.max()) + 1))
    features, frequencies = Features.fit(train.texts, most=most)
    if not plus:
        svm = _fit_svm(features, frequencies, train.labels, validation.pieces(longest_piece))
        return LinearTerms(features, longest_piece, [svm], [3.0])

    evidence = class_evidence(frequencies, train.labels)
    features = sharpened(features, frequencies, evidence, train.labels)
    svm = _fit_svm(features, frequencies, train.labels, validation.pieces(longest_piece))
    terms, usual = [svm, Linear(evidence, np.zeros_like(svm.bias))], [1.5, 0.2]
    if not long_documents:
        # The evidence is relative to the classes' shares; this term puts them back.
        shares = np.log(np.bincount(train.labels) / len(train))
        terms.append(Linear(np.broadcast_to(np.float32(0), evidence.shape), shares))
        usual.append(0.3)
    return LinearTerms(features, longest_piece, terms, usual)


def _fit_svm(
    features: Features, frequencies: sparse.csr_array, labels: np.ndarray, validation: Examples
) -> Linear:
    rows = features.weighted(frequencies)
    if not len(validation):
        return solve_svm(rows, labels, cost=1, balanced=True)
    validation_rows = sparse.vstack(list(features.matrices(validation.texts)))
    return search_svm(rows, labels, validation_rows, validation.labels)


def _sampled(examples: Examples) -> Examples:
    """At most MOST_CHARACTERS of text, taken from the largest classes alone if that is enough."""
    total = int(examples.texts.lengths.sum())
    if total <= MOST_CHARACTERS:
        return examples
    log.info("the n-gram model learns from %d of %d characters", MOST_CHARACTERS, total)
    shuffled = np.random.default_rng(0).permutation(len(examples))
    by_class = shuffled[np.argsort(examples.labels[shuffled], kind="stable")]
    in_turn = by_class[np.argsort(count_up(np.bincount(examples.labels)), kind="stable")]
    kept = in_turn[np.cumsum(examples.texts.lengths[in_turn]) <= MOST_CHARACTERS]
    return Examples(examples.texts[kept], examples.labels[kept])
