"""Choose how a model reads. Each way of overlooking a difference is taken unless it does harm.

It does harm where the difference tells the classes apart, as when the labels are traditional and
simplified Chinese. Naive Bayes, on rows held out in turn, is quick enough to find that out.
"""

from dataclasses import replace

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from ceclcnn.examples import Examples
from ceclcnn.glyphs.fonts import Font
from ceclcnn.ngrams.features import Features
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
_KNOWN_CHARACTERS = 10_000_000


def choose_reading(examples: Examples, classes: int, fonts: list[Font]) -> Reading:
    """Its proofreader has yet to count the n-grams of all the text; see `knowing`."""
    trial = _sample(examples, _TRIAL_CHARACTERS).sample(_TRIAL_TEXTS)
    if trial.several_labels:  # one of them shows well enough whether a difference matters
        trial = replace(trial, labels=trial.labels.argmax(axis=1))
    reading = Reading()
    right = _right_answers(reading, trial, classes, fonts)

    def better_of(candidate: Reading, differences: str) -> Reading:
        nonlocal right
        now_right = _right_answers(candidate, trial, classes, fonts)
        lost, won = (right & ~now_right).sum(), (now_right & ~right).sum()
        if lost - won > _STANDARD_ERRORS * np.sqrt(lost + won):
            log.info(
                "%s are read as written, since overlooking them loses accuracy here", differences
            )
            return reading
        right = now_right
        return candidate

    variants = variant_pairs(examples.texts.counts())
    reading = better_of(replace(reading, variants=variants), "variant characters")
    reading = better_of(replace(reading, drops_spaces=True), "spaces")
    look_alikes = LookAlikes.among(reading.read(examples.texts)[0].alphabet(), fonts)
    proofreader = Proofreader(look_alikes, NgramCounts.in_texts(trial.texts))
    return better_of(replace(reading, proofreader=proofreader), "look-alike characters")


def as_learnt(reading: Reading, examples: Examples) -> Examples:
    """Training text is what the proofreader goes by, so it is not proofread."""
    return replace(examples, texts=replace(reading, proofreader=None).read(examples.texts)[0])


def knowing(reading: Reading, learnt: Examples) -> Reading:
    if reading.proofreader is None:
        return reading
    counts = NgramCounts.in_texts(_sample(learnt, _KNOWN_CHARACTERS).texts)
    return replace(reading, proofreader=replace(reading.proofreader, counts=counts))


def _sample(examples: Examples, characters: int) -> Examples:
    pieces = examples.pieces(WINDOW)
    return pieces.sample(int(characters / pieces.texts.lengths.mean()))


def _right_answers(reading: Reading, rows: Examples, classes: int, fonts: list[Font]) -> np.ndarray:
    right, learnt = np.zeros(len(rows), dtype=bool), as_learnt(reading, rows)
    for held_out in (rows.units % _FOLDS == fold for fold in range(_FOLDS)):
        if 0 < held_out.sum() < len(rows):
            train = learnt[~held_out]
            features, frequencies = Features.fit(train.texts, most=_TRIAL_WEIGHTS // classes)
            texts, _ = knowing(reading, train).read(rows.texts[held_out], fonts)
            bayes = MultinomialNB(alpha=0.1).fit(frequencies, train.labels)
            right[held_out] = bayes.predict(features.frequencies(texts)) == rows.labels[held_out]
    return right
