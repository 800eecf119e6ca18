import random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score, precision_recall_fscore_support

from ceclcnn.analysis.comparison import compare, rare_tenth
from ceclcnn.analysis.evaluation import Evaluation
from ceclcnn.settings import Settings, settings_from
from ceclcnn.sources.corpus import build_corpus
from ceclcnn.spans import Spans
from ceclcnn.training.fit import Fit


def evaluation_of(predicted, truth=1, **columns):
    answers, predicted = {"unit": range(len(predicted))} | columns, np.array(predicted, int)
    truth = np.broadcast_to(truth, len(predicted))
    return Evaluation([*"abcde"], truth, predicted, pd.DataFrame(answers, range(len(truth))))


def test_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    truth, predicted = rng.choice([0, 1, 2], 200), rng.choice([0, 1, 3], 200)
    evaluation = evaluation_of(predicted, truth)
    expected = precision_recall_fscore_support(truth, predicted, zero_division=0)
    assert np.allclose(evaluation.by_class()[["precision", "recall", "f1", "texts"]].T, expected)
    assert evaluation.macro_f1 == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert evaluation.confusion()["count"].sum() == 200


def test_calibration_error_by_hand():
    evaluation = evaluation_of([1, 1, 0, 0], confidence=[1.0, 0.9, 0.55, 0.55])
    assert evaluation.calibration_error == pytest.approx((2 * 0.05 + 2 * 0.55) / 4)


@pytest.mark.parametrize("right", [0, 3, 17, 20])
@pytest.mark.parametrize("copies", [1, 10])
def test_the_interval_is_wilsons_and_copies_do_not_narrow_it(right, copies):
    units = np.repeat(np.arange(20), copies)
    expected = binomtest(right, 20).proportion_ci(method="wilson")
    assert evaluation_of(units < right, unit=units).interval() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 5), (12, 5), (40, 20), (20, 60)])
def test_the_lead_is_tested_as_by_mcnemar(wins, losses):
    ours = evaluation_of([1] * wins + [0] * losses + [1] * 99)
    theirs = evaluation_of([0] * wins + [1] * losses + [1] * 99)
    exact = binomtest(wins, wins + losses).pvalue if wins else 1
    assert ours.p_value_against(theirs) == pytest.approx(exact, abs=0.005)


def test_a_lead_on_one_unit_is_noise():
    ours, theirs = evaluation_of([1] * 50, unit=0), evaluation_of([0] * 50, unit=0)
    assert ours.p_value_against(theirs) > 0.3


def test_the_rare_tenth_goes_by_each_texts_rarest_character():
    texts = ["猫"] * 17 + ["猫猫鮫", "犬", "猫狐"]
    assert set(rare_tenth(Spans.of(texts), Spans.of(["猫猫猫犬犬狐"]))) == {17, 19}


@pytest.mark.parametrize("model", ["ceclcnn-plus", "ceclcnn", "liu-lookup"])
def test_long_documents_are_scored_whole_and_by_window(model):
    rng, styles = random.Random(0), {"a": "のはをに鮫鮪。", "b": "のはをに松杉、"}
    labels = [*styles] * 3
    texts = ["".join(rng.choices(styles[label], k=2200)) for label in labels]
    corpus = build_corpus(pd.DataFrame({"id": range(6), "text": texts, "label": labels}), seed=0)
    trained = Fit(corpus, settings_from(model=model, epochs=4)).model
    scores = compare(trained, Fit(corpus, Settings("ngram-svm")).model, corpus).scores()
    assert scores["accuracy"] == scores["baseline_window_accuracy"] == 1
    assert scores["window_accuracy"] > 0.9 and scores["network_accuracy"] > 0.9
