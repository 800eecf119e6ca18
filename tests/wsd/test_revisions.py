"""A study repeats a run only when its learner's revision changes, so training must not drift.

Each learner is trained on one small seeded word, and a few of its scores are compared with those of
its revision. The tolerance is far above any processor's rounding.
"""

import numpy as np
import pytest

from ceclcnn.wsd.recipes import LEARNERS, Recipe
from ceclcnn.wsd.training import fit_word
from ceclcnn.wsd.vectors import WordTask

# Settings that reach every branch of the networks' training.
VARIANTS = {
    "sda": [
        {},
        {"structure": "a-32-16-8-b", "top": "mlp", "corruption": (0.1, 0.2), "l2": 0.001},
    ],
    "mlp": [{}, {"dropout": 0.3, "l1": 0.0001}],
}

# The learner's revision, and what `fingerprint` gives for it.
RECORDED = {
    "ridge": (1, [-0.664, 0.107, -0.443, 0.888]),
    "sda": (1, [-1.201, 4.154, -2.953, 6.481, -0.602, 2.122, -1.521, 1.797]),
    "svm": (1, [-0.468, 0.21, -0.406, 0.937]),
    "mlp": (1, [-1.458, 2.161, -0.703, 2.466, -1.439, 2.241, -0.811, 2.642]),
    "naive-bayes": (1, [-34.184, -31.324, -35.816, 56.263]),
    "decision-list": (1, [0.0, 0.981, 0.0, 0.961]),
    "most-frequent": (1, [0.333, 0.353, 0.314, 0.334]),
}


def fingerprint(learner, inputs, labels):
    """The scores of one unseen row, and their root mean square over all 20, for each variant."""
    senses = [(str(label),) for label in labels]
    senses[0] = ("0", "1")
    word = WordTask("word", [], inputs[:50], senses[:50], inputs[50:70], inputs[70:], senses[70:])
    found = []
    for settings in VARIANTS.get(learner, [{}]):
        estimator = Recipe(learner, settings=settings).estimator(seed=0)
        scores = fit_word(word, estimator, use_unlabelled=True).decision.scores(word.test)
        found += [*scores[0], np.sqrt(np.mean(scores**2))]
    return [round(float(value), 3) for value in found]


@pytest.mark.parametrize("learner", LEARNERS)
def test_training_changes_only_with_the_revision(task, learner):
    revision, found = LEARNERS[learner].revision, fingerprint(learner, *task)
    recorded_revision, recorded = RECORDED.get(learner, (None, []))
    assert revision == recorded_revision, f"record {learner!r}: {(revision, found)} in RECORDED"
    assert found == pytest.approx(recorded, abs=0.005), (
        f"{learner} trains differently. If that is meant, raise its revision in "
        f"ceclcnn/wsd/recipes.py, and record {(revision + 1, found)} in RECORDED"
    )
