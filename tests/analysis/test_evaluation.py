import random

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

from ceclcnn.analysis.evaluation import Evaluation, compare, rare_tenth
from ceclcnn.settings import settings_from
from ceclcnn.sources.corpus import build_corpus
from ceclcnn.spans import Spans
from ceclcnn.training.fit import fit_baseline, fit_model


def test_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    truth, predicted = rng.choice([0, 1, 2], 200), rng.choice([0, 1, 3], 200)
    evaluation = Evaluation([*"abcde"], truth, predicted, np.ones(200))
    expected = precision_recall_fscore_support(truth, predicted, zero_division=0)
    assert np.allclose(evaluation.by_class()[["precision", "recall", "f1", "texts"]].T, expected)
    assert evaluation.macro_f1 == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert evaluation.confusion()["count"].sum() == 200


def test_calibration_error_by_hand():
    confidence = np.array([1.0, 0.9, 0.55, 0.55])
    evaluation = Evaluation([*"ab"], np.zeros(4, int), np.array([0, 0, 1, 1]), confidence)
    assert evaluation.calibration_error == pytest.approx((2 * 0.05 + 2 * 0.55) / 4)


def test_the_rare_tenth_goes_by_each_texts_rarest_character():
    texts = ["猫"] * 17 + ["猫猫鮫", "犬", "猫狐"]
    assert set(rare_tenth(Spans.of(texts), ["猫猫猫犬犬狐"])) == {17, 19}


@pytest.mark.parametrize("model", ["ceclcnn-plus", "ceclcnn", "liu-lookup"])
def test_long_documents_are_scored_whole_and_by_window(model):
    rng, styles = random.Random(0), {"a": "のはをに鮫鮪。", "b": "のはをに松杉、"}
    labels = [*styles] * 3
    texts = ["".join(rng.choices(styles[label], k=2200)) for label in labels]
    corpus = build_corpus(pd.DataFrame({"id": range(6), "text": texts, "label": labels}), seed=0)
    trained = fit_model(corpus, settings_from(model=model, epochs=4))
    scores = compare(trained, fit_baseline(corpus), corpus).scores
    assert scores["accuracy"] == scores["baseline_window_accuracy"] == 1
    assert scores["window_accuracy"] > 0.9 and scores["network_accuracy"] > 0.9
