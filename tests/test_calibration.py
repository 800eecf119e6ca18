import random
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ceclcnn import Classifier
from ceclcnn.calibration import count_pairs, familiarities
from ceclcnn.spans import Spans
from ceclcnn.terms.term import WeightedTerm
from ceclcnn.training.calibrating import proven_precisions

KANA = list(map(chr, range(0x3041, 0x3097)))


def test_text_far_longer_than_trainings_gets_low_confidence_and_the_same_class(trained):
    texts = (Path(__file__).parent / "cases/files/off-topic.txt").read_text("utf-8").splitlines()
    texts = [*texts[:3], "鮫の" * 50]
    assert trained().predict_proba(texts).max() < 0.4
    assert trained().predict(texts)[-1] == "fish"


def test_text_of_the_usual_length_but_unlike_trainings_gets_low_confidence():
    rng = random.Random(0)
    words = ["".join(rng.choices(KANA, k=4)) for _ in range(40)]
    texts = ["".join(rng.choices(words, k=12)) + mark for mark in "鮫松" * 100]
    model = Classifier("ngram-svm").fit(texts[:180], [*"鮫松"] * 90)
    strange = ["".join(rng.choices(KANA, k=48)) + mark for mark in "鮫松" * 10]
    assert model.predict_proba(texts[180:]).max(axis=1).mean() > 0.7
    assert model.predict_proba(strange).max() < 0.6


def test_a_blank_text_gets_the_classes_shares():
    model = Classifier("ngram-svm").fit([*"鮫鮪鯖松"], [*"aaab"])
    assert np.allclose(model.predict_proba(["", " \u3000\n", "\u200b", None]), [0.75, 0.25])
    assert model.predict([" 松"]).tolist() == ["b"]


@pytest.mark.parametrize("length", [2040, 2060])
def test_whole_documents_are_calibrated_on_both_sides_of_the_long_document_limit(length):
    rng = np.random.default_rng(0)
    labels, tilt = np.arange(360) % 2, np.array([1.08] * 5 + [0.92] * 5) / 10
    texts = ["".join(rng.choice(KANA[:10], length, p=tilt[:: 1 - 2 * label])) for label in labels]
    model = Classifier("ngram-svm").fit(texts[:160], labels[:160])
    confidence = model.predict_proba(texts[160:]).max(axis=1).mean()
    assert confidence == pytest.approx(model.score(texts[160:], labels[160:]), abs=0.1)


def test_familiarity_is_the_mean_log_count_of_a_texts_pairs():
    counts = count_pairs(Spans.of(["猫犬", "猫犬", "猫犬狐"]), 2**16)
    found = familiarities(Spans.of(["猫犬", "", "犬猫", "猫犬狐鮫"]), counts)
    assert found.tolist() == [16, 0, 0, (16 + 16 + 8 + 0) / 4]


def test_a_precision_is_promised_only_as_far_as_different_texts_prove_it():
    confidence, right, apart = np.linspace(1, 0.9, 200), np.arange(200) < 100, np.arange(200)
    proven = proven_precisions(confidence, right, apart, apart).precision_at(confidence)
    assert 95 <= (proven >= 0.95).sum() <= 102 and proven.max() < 0.99
    copies, groups = (
        proven_precisions(confidence, right, t, apart // 20) for t in (apart // 20, apart)
    )
    assert max(copies.precisions) < 0.6 < max(groups.precisions) < 0.9
    tied = proven_precisions(np.full(200, 0.9), right, apart, apart)
    assert tied.precision_at(np.array([0.8, 1])).tolist() == [0, 0.429]


def test_a_stock_answer_gets_its_own_rows_shares_and_doubt_is_never_accepted(terms, tmp_path):
    labels = [*terms[1], *["fish"] * 70, *["tree"] * 30]
    Classifier("ngram-svm").fit([*terms[0], *["特になし"] * 100], labels).save(tmp_path / "model")
    model, texts = Classifier.load(tmp_path / "model"), ["鮫鮪", "特になし ", "", "xq"]
    assert model.predict_proba(texts)[1] == pytest.approx([0.7, 0, 0.3], abs=0.01)
    assert model.accepts(texts, 0.95).tolist() == [True, False, False, False]


def test_predicting_many_classes_never_holds_all_their_scores():
    model = Classifier("ngram-svm").fit([*"鮫松"], [0, 1]).model_
    term = model.terms[0].term
    wide = replace(term, weights=np.tile(term.weights, 1000), bias=np.zeros(2000))
    model = replace(model, classes=[*range(2000)], terms=[WeightedTerm(wide, 1)], calibration=None)
    tracemalloc.start()
    predicted = Classifier()._holding(model).predict(["松"] * 10_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(predicted) == {1} and peak < 10_000 * 2000 * 8 / 3
