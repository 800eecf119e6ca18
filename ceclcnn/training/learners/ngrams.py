"""Fit the n-gram term: an SVM, and perhaps naive Bayes and the classes' shares beside it.

All three are linear in the same features, so their weighted sum is saved as one matrix. In a
distributed run the first process fits them, and sends the others their scores and the term.
"""

from dataclasses import dataclass

import numpy as np

from ceclcnn.examples import Examples
from ceclcnn.ngrams.descent import Rows
from ceclcnn.ngrams.evidence import class_evidence, label_evidence, sharpened
from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.matrix import tf_idf
from ceclcnn.ngrams.svm import Choice, Linear, search_svm, solve_svm
from ceclcnn.ngrams.vocabulary import commonest_ngrams
from ceclcnn.recipes import NgramsRecipe
from ceclcnn.spans import Spans
from ceclcnn.terms.ngrams import NgramsTerm
from ceclcnn.terms.term import State, WeightedTerm
from ceclcnn.training.learners.learner import Job, Learner
from ceclcnn.training.processes import in_first_process
from ceclcnn.windows import LONGEST_PIECE, WINDOW

_MOST_FEATURES = 1_000_000
_MOST_WEIGHTS = 40_000_000
_PRIOR_WEIGHT_OF_EVIDENCE, _PRIOR_WEIGHT_OF_SHARES = 0.2, 0.3
# Beyond these a row counts for nothing or for everything, and the solver would overflow.
_ROW_WEIGHTS = (1e-12, 1e12)


@dataclass(frozen=True)
class _Counted:
    """All that comes before the SVM."""

    features: Features
    rows: Rows
    labels: np.ndarray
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
        in_first_process(self._tune)

    def scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        return in_first_process(lambda: self._scores(fold, texts))

    def learn(self, examples: Examples, new: np.ndarray, weights: np.ndarray) -> WeightedTerm:
        state = in_first_process(lambda: self._learn(examples, weights))
        return WeightedTerm(NgramsTerm.restore(state), 1.0)

    def _tune(self) -> None:
        counted = [self._count(fold.train) for fold in self.job.folds]
        held_out = [fold.held_out.pieces(self.longest_piece) for fold in self.job.folds]

        def trial(choice: Choice) -> tuple[float, list[Linear]]:
            svms = [solve_svm(each.rows, each.labels, choice) for each in counted]
            terms = map(self._term, (each.features for each in counted), svms)
            return sum(map(_merit, terms, held_out)), svms

        self.choice, svms = search_svm(trial, may_balance=self.job.settings.class_weight is None)
        self._of_fold = [
            (each.features, [svm, *each.beside_svm])
            for each, svm in zip(counted, svms, strict=True)
        ]

    def _scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        features, parts = self._of_fold[fold]
        return [self._term(features, part).scores(texts) for part in parts]

    def _learn(self, examples: Examples, weights: np.ndarray) -> State:
        self._of_fold.clear()  # with many classes these are hundreds of megabytes
        counted = self._count(examples)
        parts = [solve_svm(counted.rows, counted.labels, self.choice), *counted.beside_svm]
        matrix = np.zeros_like(parts[0].weights)
        for weight, part in zip(weights, parts, strict=True):
            matrix += np.float32(weight) * part.weights
        bias = weights @ np.array([part.bias for part in parts])
        return self._term(counted.features, Linear(matrix, bias)).state()

    def _term(self, features: Features, linear: Linear) -> NgramsTerm:
        return NgramsTerm(features, linear.weights, linear.bias, self.longest_piece)

    def _count(self, examples: Examples) -> _Counted:
        examples = examples.pieces(self.longest_piece)
        # With a weight of 1 for the usual row, the SVM's cost keeps its usual scale.
        weights = (examples.weights / np.median(examples.weights)).clip(*_ROW_WEIGHTS)
        most = min(_MOST_FEATURES, _MOST_WEIGHTS // self.job.classes)
        features, matrix = tf_idf(examples.texts, commonest_ngrams(examples.texts, most=most)[0])
        beside_svm = []
        if self.recipe.naive_bayes:
            count = label_evidence if examples.several_labels else class_evidence
            evidence, divergence = count(matrix, examples.labels, weights)
            features = sharpened(features, matrix, divergence)
            shares = examples.prior_logits(self.job.classes)
            beside_svm = [
                Linear(evidence, np.zeros_like(shares)),
                Linear(np.broadcast_to(np.float32(0), evidence.shape), shares),
            ][: len(self.prior_weights) - 1]
        return _Counted(features, Rows.of(matrix, features, weights), examples.labels, beside_svm)


def _merit(svm: NgramsTerm, held_out: Examples) -> float:
    """The weight of the rows that it gets right; with several labels, theirs times micro F1."""
    if not len(held_out):
        return 0.0
    labels, weights, texts = held_out.labels, held_out.weights, held_out.texts
    blocks = (svm.scores(texts[block]) for block in texts.scoring_blocks(len(svm.bias)))
    if not held_out.several_labels:
        return float(weights @ (np.concatenate([scores.argmax(1) for scores in blocks]) == labels))
    found = np.concatenate([scores > 0 for scores in blocks])
    right, *sizes = (weights @ x.sum(1) for x in (found & labels, found, labels))
    return float(weights.sum() * 2 * right / (sum(sizes) or 1))
