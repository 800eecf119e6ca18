"""What held-out rows say of a model: its terms' weights, its confidence and its precision."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ceclcnn.calibration import (
    Acceptance,
    Calibration,
    count_pairs,
    counted_lengths,
    familiarities,
    shortfalls,
)
from ceclcnn.cascade import Cascade
from ceclcnn.examples import Examples
from ceclcnn.probabilities import wilson_bound
from ceclcnn.rules import OneClass, Rule, SeveralLabels, are_right, totals
from ceclcnn.stock_answers import StockAnswers
from ceclcnn.training.cascading import fit_cascade
from ceclcnn.training.fusion import fit_weights
from ceclcnn.training.learners.learner import Job, Learner
from ceclcnn.training.thresholds import best_thresholds, platt_scaling
from ceclcnn.windows import LONG_DOCUMENT, WINDOW

_MOST_SCORES = 4_000_000
_WIDTHS = (WINDOW, 4 * WINDOW, LONG_DOCUMENT)
_CHARACTERS_A_WIDTH = 500_000
_USUAL_QUANTILE = 0.99
_LENGTH_ALLOWANCE = 1.25
# More than the usual 1.645, since the best of many thresholds is taken and the model trains on.
_STANDARD_ERRORS = 2.0
_PRIOR_OFFSET = 0.5
# In full, a class weight of 200 would call a text rare at a chance of 1 in 200, and be wrong for
# nearly all of them. This power of it gave the best F1 on validation data.
_POWER_OF_CLASS_WEIGHTS = 0.4


@dataclass(frozen=True)
class Calibrated:
    weights: list[np.ndarray]
    """For each learner, those of its arrays of scores."""
    calibration: Calibration
    rule: Rule
    acceptance: Acceptance
    cascade: Cascade | None = None

    def calibration_for(self, examples: Examples) -> Calibration:
        """With the counts of all the `examples` that a model has learnt."""
        classes = len(self.calibration.offsets)
        return replace(
            self.calibration,
            class_shares=totals(examples.labels, classes) / len(examples),
            stock_answers=StockAnswers.among(examples, classes),
            pair_counts=count_pairs(examples.texts, len(self.calibration.pair_counts)),
        )


def calibrate(learners: list[Learner], job: Job, held_out: list[Examples]) -> Calibrated:
    """`held_out` are the whole texts that each fold of the `job` left out."""
    # A flexible model learns a rare class's rows by heart, however they are weighed, and finds no
    # more new ones. So the class weights' logarithms are fused in like one more term.
    offsets = np.log(job.class_weights / job.class_weights.min())
    weights = np.concatenate([*(learner.prior_weights for learner in learners), [_PRIOR_OFFSET]])
    edges = np.cumsum([len(learner.prior_weights) for learner in learners])
    calibration = _unfitted(job.examples, _PRIOR_OFFSET * offsets)
    rule: Rule = SeveralLabels([0.5] * job.classes) if job.examples.several_labels else OneClass()
    parts = {n: _scored_part(each, job) for n, each in enumerate(held_out) if len(each)}
    if not parts:
        return Calibrated(np.split(weights, edges)[:-1], calibration, rule, Acceptance([], []))

    rows = Examples.joined(list(parts.values()))
    of_fold = (
        [array for learner in learners for array in learner.scores(fold, part.texts)]
        for fold, part in parts.items()
    )
    scores = [np.concatenate(arrays) for arrays in zip(*of_fold, strict=True)]
    scores.append(np.broadcast_to(offsets, scores[0].shape))
    lengths = np.minimum(counted_lengths(rows.texts.lengths), calibration.longest_length)
    typical_length = float(np.exp(np.log(lengths).mean()))
    importance = _importance(rows, job)
    weights, exponent = fit_weights(
        scores,
        rows.labels,
        priors=weights.tolist(),
        importance=importance,
        log_lengths=np.log(lengths / typical_length),
    )
    calibration = replace(
        calibration,
        offsets=weights[-1] * offsets,
        typical_length=typical_length,
        length_exponent=exponent,
    )
    calibration, for_length, doubts = _with_familiarity(calibration, job, parts)

    are_slow = [learner.slow for learner in learners for _ in learner.prior_weights]
    quick, slow = np.zeros((2, *scores[0].shape))
    for weight, array, is_slow in zip(weights[:-1], scores[:-1], are_slow, strict=True):
        (slow if is_slow else quick)[:] += weight * array
    fused, cascade = quick + slow, None
    if rows.several_labels:
        slopes, offsets = platt_scaling(fused, for_length, rows.labels, importance)
        calibration = replace(calibration, slopes=slopes, offsets=offsets)
        chances = rule.probabilities(calibration.fitted(fused, for_length))
        rule = SeveralLabels(best_thresholds(chances, rows.labels, importance))
    elif any(are_slow):  # with several labels, the quick terms are seldom sure of them all
        scales = for_length * doubts
        cascade = fit_cascade(quick, slow, calibration.offsets, scales, rows.labels, importance)
    if cascade:
        fused = cascade.joined(quick, slow, cascade.doubts(quick)[:, None])
    logits = rule.towards_doubt(calibration.fitted(fused, for_length), doubts[:, None])
    answers, confidence = rule.decide(rule.probabilities(logits))
    acceptance = proven_precisions(
        confidence, are_right(answers, rows.labels), rows.twins, rows.units
    )
    return Calibrated(np.split(weights, edges)[:-1], calibration, rule, acceptance, cascade)


def _with_familiarity(
    calibration: Calibration, job: Job, parts: dict[int, Examples]
) -> tuple[Calibration, np.ndarray, np.ndarray]:
    """Also returns the `factors` of each fold's held-out part, by that fold's training text."""
    slots = len(calibration.pair_counts)
    own = [(part.texts, count_pairs(job.folds[n].train.texts, slots)) for n, part in parts.items()]
    familiarity = np.concatenate([familiarities(texts, counts) for texts, counts in own])
    mean = float(familiarity.mean())
    shortfall = shortfalls(familiarity, mean, np.concatenate([texts.lengths for texts, _ in own]))
    # A few rows have no far quantile, and rows that are all alike have no spread.
    largest = max(np.quantile(shortfall, _USUAL_QUANTILE), 2.5 * shortfall.std(), 8.0)
    calibration = replace(calibration, mean_familiarity=mean, largest_shortfall=float(largest))
    factors = [replace(calibration, pair_counts=counts).factors(texts) for texts, counts in own]
    for_length, doubts = np.hstack(factors)
    return calibration, for_length, doubts


def proven_precisions(
    confidence: np.ndarray, right: np.ndarray, twins: np.ndarray, units: np.ndarray
) -> Acceptance:
    """For each threshold, a lower bound on the precision of the rows at or above it."""
    order = np.argsort(-confidence, kind="stable")
    confidence, firsts = confidence[order], np.unique(twins[order], return_index=True)[1]
    precision = np.cumsum(right[order]) / np.arange(1, len(order) + 1)
    # Twins count once. A group's texts tend to be right or wrong together, so n count as √n.
    firsts.sort()
    earlier = pd.Series(firsts).groupby(units[order][firsts]).cumcount().to_numpy()
    evidence = np.cumsum(np.bincount(firsts, np.sqrt(earlier + 1) - np.sqrt(earlier), len(order)))
    bounds = np.floor(1000 * wilson_bound(precision, evidence, -_STANDARD_ERRORS)) / 1000
    # A threshold takes all rows of equal confidence, and is kept if no lower one proves as much.
    thresholds = np.flatnonzero(np.diff(confidence, append=-1) < 0)[::-1]
    kept = thresholds[np.diff(np.maximum.accumulate(bounds[thresholds]), prepend=0) > 0]
    return Acceptance(confidence[kept].tolist(), bounds[kept].tolist())


def _unfitted(examples: Examples, offsets: np.ndarray) -> Calibration:
    usual = np.quantile(counted_lengths(examples.texts.lengths), _USUAL_QUANTILE, method="higher")
    bits = int(np.clip(np.log2(examples.texts.lengths.sum()) + 3, 10, 20))
    return Calibration(
        class_shares=np.empty(0),
        stock_answers=StockAnswers.among(examples[:0], len(offsets)),
        offsets=offsets,
        slopes=np.ones(len(offsets)),
        typical_length=1.0,
        length_exponent=0.0,
        longest_length=float(_LENGTH_ALLOWANCE * usual),
        pair_counts=np.zeros(2**bits, dtype=np.uint8),
        mean_familiarity=0.0,
        largest_shortfall=1.0,
    )


def _scored_part(held_out: Examples, job: Job) -> Examples:
    """Long documents are few, so stretches of several lengths stand in for them."""
    if job.long_documents:
        stretches = [held_out.windows(n).sample(_CHARACTERS_A_WIDTH // n) for n in _WIDTHS]
        held_out = Examples.joined(stretches)
    return held_out.sample(_MOST_SCORES // (job.classes * len(job.folds)))


def _importance(rows: Examples, job: Job) -> np.ndarray:
    """How much each row counts as evidence. They add up to the number of rows."""
    importance = rows.weights * job.class_weights[rows.strata] ** (_POWER_OF_CLASS_WEIGHTS - 1)
    if job.long_documents:  # as in training, an author who wrote more counts no more
        importance /= np.bincount(rows.strata)[rows.strata]
    return importance / importance.mean()
