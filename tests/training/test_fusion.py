import numpy as np
import pytest

from ceclcnn.inference.model import softmax
from ceclcnn.training.fusion import fit_weights


def test_the_weights_behind_the_labels_are_found():
    rng = np.random.default_rng(0)
    first, second, noise = rng.normal(size=(3, 20_000, 4))
    labels = (2 * first + 0.5 * second + rng.gumbel(size=first.shape)).argmax(axis=1)
    weights = fit_weights([first, second, noise], labels, usual=[1, 1, 1], even_classes=False)
    assert weights == pytest.approx([2, 0.5, 0], abs=0.1)


def test_five_right_answers_do_not_make_a_model_certain():
    scores = np.tile([1.0, 0.0], (5, 1))
    (weight,) = fit_weights([scores], np.zeros(5, int), usual=[1], even_classes=False)
    assert 0.73 < softmax(weight * scores).max() < 0.9


def test_twenty_answers_no_better_than_chance_take_certainty_away():
    scores = np.tile([1.0, 0.0], (20, 1))
    (weight,) = fit_weights([scores], np.arange(20) % 2, usual=[2], even_classes=False)
    assert softmax(weight * scores).max() < 0.62
