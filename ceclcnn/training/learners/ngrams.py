"""Fit the n-gram term: an SVM, and perhaps naive Bayes and the classes' shares beside it.

All three are linear in the same features, so their weighted sum is saved as one matrix.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ceclcnn.examples import Examples
from ceclcnn.ngrams.evidence import class_evidence, label_evidence, sharpened
from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.svm import Linear, Rows, search_svm, solve_svm
from ceclcnn.progress import log
from ceclcnn.recipes import NgramsRecipe
from ceclcnn.spans import Spans, count_up, mean_by_owner
from ceclcnn.terms.ngrams import NgramsTerm
from ceclcnn.terms.term import WeightedTerm
from ceclcnn.training.learners.learner import Job, Learner
from ceclcnn.windows import LONGEST_PIECE, WINDOW

_MOST_FEATURES = 1_000_000
_MOST_WEIGHTS = 40_000_000
# liblinear holds every n-gram of every text at once, at about 30 bytes each with our own copy.
MOST_CHARACTERS = 20_000_000
_PRIOR_WEIGHT_OF_EVIDENCE, _PRIOR_WEIGHT_OF_SHARES = 0.2, 0.3


@dataclass(frozen=True)
class _Counted:
    """All that comes before the SVM."""

    features: Features
    rows: Rows
    beside_svm: list[Linear]


class NgramsLearner(Learner):
    recipe: NgramsRecipe

    def __init__(self, recipe: NgramsRecipe, job: Job) -> None:
        super().__init__(recipe, job)
        self.longest_piece = WINDOW if job.long_documents else LONGEST_PIECE
        self.prior_weights = [recipe.prior_weight]
        if recipe.naive_bayes:
            self.prior_weights.append(_PRIOR_WEIGHT_OF_EVIDENCE)
            evenly = job.long_documents and not job.examples.several_labels
            # The evidence is relative to the classes' shares, so a third part puts them back.
            self.prior_weights += [] if evenly else [_PRIOR_WEIGHT_OF_SHARES]

    def tune(self) -> None:
        counted = [self._count(fold.train) for fold in self.job.folds]
        problems = [
            (each.rows, self._rows_of(each.features, fold.held_out))
            for each, fold in zip(counted, self.job.folds, strict=True)
        ]
        may_balance = self.job.settings.class_weight is None
        self.choice, svms = search_svm(problems, may_balance=may_balance)
        self._of_fold = [
            (each.features, [svm, *each.beside_svm])
            for each, svm in zip(counted, svms, strict=True)
        ]

    def scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        (features, parts), (pieces, owners) = self._of_fold[fold], texts.pieces(self.longest_piece)
        rows = sparse.vstack(list(features.matrices(pieces)), format="csr")
        return [mean_by_owner(part.scores(rows), owners) for part in parts]

    def learn(self, examples: Examples, new: np.ndarray, weights: np.ndarray) -> WeightedTerm:
        self._of_fold.clear()  # with many classes these are hundreds of megabytes
        counted = self._count(examples)
        parts = [solve_svm(counted.rows, self.choice), *counted.beside_svm]
        matrix = np.zeros_like(parts[0].weights)
        for weight, part in zip(weights, parts, strict=True):
            matrix += np.float32(weight) * part.weights
        matrix = matrix.astype(np.float16).astype(np.float32)
        bias = weights @ np.array([part.bias for part in parts])
        return WeightedTerm(NgramsTerm(counted.features, matrix, bias, self.longest_piece), 1.0)

    def _count(self, examples: Examples) -> _Counted:
        examples = _sampled(examples.pieces(self.longest_piece))
        # With a weight of 1 for the usual row, the SVM's cost keeps its usual scale.
        labels, weights = examples.labels, examples.weights / np.median(examples.weights)
        most = min(_MOST_FEATURES, _MOST_WEIGHTS // self.job.classes)
        features, frequencies = Features.fit(examples.texts, most=most)
        beside_svm = []
        if self.recipe.naive_bayes:
            count = label_evidence if examples.several_labels else class_evidence
            evidence, divergence = count(frequencies, labels, weights)
            features = sharpened(features, frequencies, divergence)
            shares = examples.prior_logits(self.job.classes)
            beside_svm = [
                Linear(evidence, np.zeros_like(shares)),
                Linear(np.broadcast_to(np.float32(0), evidence.shape), shares),
            ][: len(self.prior_weights) - 1]
        return _Counted(features, Rows(features.weighted(frequencies), labels, weights), beside_svm)

    def _rows_of(self, features: Features, examples: Examples) -> Rows | None:
        if not len(examples):
            return None
        pieces = examples.pieces(self.longest_piece)
        matrix = sparse.vstack(list(features.matrices(pieces.texts)), format="csr")
        return Rows(matrix, pieces.labels, pieces.weights)


def _sampled(examples: Examples) -> Examples:
    """At most MOST_CHARACTERS of text, taken from the largest classes alone if that is enough."""
    total = int(examples.texts.lengths.sum())
    if total <= MOST_CHARACTERS:
        return examples
    log.info("the n-gram model learns from %d of %d characters", MOST_CHARACTERS, total)
    shuffled = np.random.default_rng(0).permutation(len(examples))
    by_class = shuffled[np.argsort(examples.strata[shuffled], kind="stable")]
    in_turn = by_class[np.argsort(count_up(np.bincount(examples.strata)), kind="stable")]
    return examples[in_turn[np.cumsum(examples.texts.lengths[in_turn]) <= MOST_CHARACTERS]]
