import numpy as np
import pytest

from ceclcnn.probabilities import softmax
from ceclcnn.training.fusion import fit_weights


def weights_of(scores, labels, priors):
    ones = np.ones(len(labels))
    return fit_weights(scores, labels, priors=priors, importance=ones, log_lengths=0 * ones)[0]


def test_the_exponent_of_length_is_found():
    rng = np.random.default_rng(0)
    scores, log_lengths = rng.normal(size=(20_000, 4)), rng.normal(size=20_000)
    labels = (scores * np.exp(0.5 * log_lengths)[:, None] + rng.gumbel(size=scores.shape)).argmax(1)
    ones = np.ones(len(labels))
    found = fit_weights([scores], labels, priors=[2], importance=ones, log_lengths=log_lengths)
    assert np.append(*found) == pytest.approx([1, 0.5], abs=0.05)


def test_the_weights_behind_the_labels_are_found():
    rng = np.random.default_rng(0)
    first, second, noise = rng.normal(size=(3, 20_000, 4))
    labels = (2 * first + 0.5 * second + rng.gumbel(size=first.shape)).argmax(axis=1)
    weights = weights_of([first, second, noise], labels, [1, 1, 1])
    assert weights == pytest.approx([2, 0.5, 0], abs=0.1)


def test_five_right_answers_do_not_make_a_model_certain():
    scores = np.tile([1.0, 0.0], (5, 1))
    (weight,) = weights_of([scores], np.zeros(5, int), [1])
    assert 0.73 < softmax(weight * scores).max() < 0.9


def test_twenty_answers_no_better_than_chance_take_certainty_away():
    scores = np.tile([1.0, 0.0], (20, 1))
    (weight,) = weights_of([scores], np.arange(20) % 2, [2])
    assert softmax(weight * scores).max() < 0.62
