"""Choose how a model reads. Each way of overlooking a difference is taken unless it does harm.

It does harm where the difference tells the classes apart, as when the labels are traditional and
simplified Chinese. Naive Bayes, on rows held out in turn, is quick enough to find that out.
"""

from dataclasses import replace
from itertools import count

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from ceclcnn.examples import Examples
from ceclcnn.glyphs.fonts import Font
from ceclcnn.ngrams.evidence import label_evidence
from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.matrix import CountMatrix
from ceclcnn.ngrams.vocabulary import commonest_ngrams
from ceclcnn.probabilities import wilson_bound
from ceclcnn.progress import log
from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.reading.ngram_counts import NgramCounts
from ceclcnn.reading.proofreading import Proofreader
from ceclcnn.reading.reading import Reading
from ceclcnn.training.variants import variant_pairs
from ceclcnn.windows import WINDOW

_FOLDS = 3
_TRIAL_TEXTS, _TRIAL_CHARACTERS, _TRIAL_WEIGHTS = 4000, 100_000, 2_000_000
_STANDARD_ERRORS = 2.5
# The most of clean text's characters to change. On validation data, more cost accuracy.
_SHARE_OF_CHANGES = 0.004
# Naive Bayes overrates the rare n-grams that mending makes, and so loses this share on any data.
_USUAL_LOSS_OF_PROOFREADING = 0.001


def choose_reading(examples: Examples, classes: int, fonts: list[Font]) -> Reading:
    """Its proofreader has yet to count the n-grams of all the text; see `knowing`."""
    trial = _sample(examples, _TRIAL_CHARACTERS).sample(_TRIAL_TEXTS)
    reading = Reading()
    right = _right_answers(reading, trial, classes, fonts)

    def better_of(candidate: Reading, differences: str, excused: float = 0) -> Reading:
        nonlocal right
        now_right = _right_answers(candidate, trial, classes, fonts)
        losses = right - now_right
        if losses.sum() - excused * len(trial) > _STANDARD_ERRORS * np.linalg.norm(losses):
            log.info(
                "%s are read as written, since overlooking them loses accuracy here", differences
            )
            return reading
        right = now_right
        return candidate

    variants = variant_pairs(examples.texts.counts())
    reading = better_of(replace(reading, variants=variants), "variant characters")
    reading = better_of(replace(reading, drops_spaces=True), "spaces")
    proofreading = _proofreading(reading, examples, trial, fonts)
    return better_of(proofreading, "look-alike characters", _USUAL_LOSS_OF_PROOFREADING)


def as_learnt(reading: Reading, examples: Examples) -> Examples:
    """Training text is what the proofreader goes by, so it is not proofread."""
    return replace(examples, texts=replace(reading, proofreader=None).read(examples.texts)[0])


def knowing(reading: Reading, learnt: Examples) -> Reading:
    if reading.proofreader is None:
        return reading
    counts = NgramCounts.in_texts(learnt.texts.pieces(WINDOW)[0])
    return replace(reading, proofreader=replace(reading.proofreader, counts=counts))


def _sample(examples: Examples, characters: int) -> Examples:
    pieces = examples.pieces(WINDOW)
    return pieces.sample(int(characters / pieces.texts.lengths.mean()))


def _folds(rows: Examples) -> list[np.ndarray]:
    masks = (rows.units % _FOLDS == fold for fold in range(_FOLDS))
    return [held_out for held_out in masks if 0 < held_out.sum() < len(rows)]


def _proofreading(plain: Reading, examples: Examples, rows: Examples, fonts: list[Font]) -> Reading:
    """With the least margin at which a proofreader is shown to leave held-out `rows` nearly alone.

    The same odds mean less where the counts are few, or where all glyphs are alike, as Hangul's.
    Very little text can show nothing, and gets no proofreader.
    """
    learnt, folds = as_learnt(plain, rows), _folds(rows)
    characters = sum(int(learnt.texts.lengths[mask].sum()) for mask in folds)

    def are_few(changes: int) -> bool:
        most = wilson_bound(changes / characters, characters, _STANDARD_ERRORS)
        return bool(most <= _SHARE_OF_CHANGES)

    if not characters or not are_few(0):
        return plain
    look_alikes = LookAlikes.among(plain.read(examples.texts)[0].alphabet(), fonts)
    counts = [NgramCounts.in_texts(learnt.texts[~mask]) for mask in folds]

    def changes_at(margin: int) -> int:
        changes = 0
        for known, mask in zip(counts, folds, strict=True):
            written = learnt.texts[mask].packed()
            mended = replace(written, symbols=written.symbols.copy())
            Proofreader(look_alikes, known, margin).correct(mended, fonts)
            changes += int((mended.symbols != written.symbols).sum())
        return changes

    margin = next(margin for margin in count() if are_few(changes_at(margin)))
    return replace(plain, proofreader=Proofreader(look_alikes, counts[0], margin))


def _right_answers(reading: Reading, rows: Examples, classes: int, fonts: list[Font]) -> np.ndarray:
    """For each row, whether its class is found, or how many of its labels are rightly decided."""
    right, learnt = np.zeros(len(rows), dtype=int), as_learnt(reading, rows)
    for held_out in _folds(rows):
        train, truth = learnt[~held_out], rows.labels[held_out]
        vocabulary, _ = commonest_ngrams(train.texts, most=_TRIAL_WEIGHTS // classes)
        features = Features.unscaled(vocabulary)
        asked = features.frequencies(knowing(reading, train).read(rows.texts[held_out], fonts)[0])
        if rows.several_labels:
            counts = CountMatrix.of(train.texts, features)
            evidence, _ = label_evidence(counts, train.labels, train.weights)
            # Naive Bayes is overconfident, so each label goes to as many rows as truly have it.
            ranks = np.argsort(-(asked @ evidence), axis=0, kind="stable").argsort(axis=0)
            right[held_out] = ((ranks < truth.sum(axis=0)) == truth).sum(axis=1)
        else:
            bayes = MultinomialNB(alpha=0.1).fit(features.frequencies(train.texts), train.labels)
            right[held_out] = bayes.predict(asked) == truth
    return right
