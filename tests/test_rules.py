"""Several labels a text, from Python."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score

from ceclcnn import CeclcnnError, Classifier
from ceclcnn.analysis.evaluation import Evaluation
from ceclcnn.probabilities import sigmoid
from ceclcnn.spans import Spans
from ceclcnn.training.thresholds import best_thresholds, platt_scaling

PROBES, ANSWERS = ["あ鮫の松", "のあい", "お痛の"], [[1, 0, 1], [0, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize("name", ["ceclcnn-plus", "ngram-svm"])
def test_a_matrix_in_gives_a_matrix_out(name, tagged, tmp_path):
    Classifier(name, epochs=8).fit(*tagged).save(tmp_path / "model")
    model = Classifier.load(tmp_path / "model")
    assert model.classes_.tolist() == ["fish", "illness", "tree"]
    assert model.predict(PROBES).tolist() == ANSWERS and model.predict([]).shape == (0, 3)
    assert np.allclose(model.predict_proba([""]), tagged[1].mean())
    assert np.argmax(model.explain(PROBES[0], "tree").weights) == 3
    # Far longer than training's texts: the same labels, and no faith in them.
    assert model.predict(["の鮫あ" * 30]).tolist() == [[1, 0, 0]]
    assert not model.accepts(["の鮫あ" * 30], 0.9).any()


def test_the_encoder_finds_several_labels_in_words_that_training_never_saw(downloaded):
    downloaded(None)
    foods, pets = ["寿司", "パン", "牛乳", "カレー", "りんご"], ["犬", "猫", "馬", "うさぎ", "象"]
    texts = [f"{a}と{b}" for a in [*foods, "机"] for b in [*pets, "窓"]]
    y = [[a != "机", b != "窓"] for a in [*foods, "机"] for b in [*pets, "窓"]]
    model = Classifier("ceclcnn-max", epochs=1).fit(texts, y)
    food, animal = model.predict_proba(["ピザと窓", "机とライオン"])
    assert food[0] > animal[0] and animal[1] > food[1]
    assert model.score(texts, y) > 0.9


def test_the_papers_model_learns_them_and_slides_over_a_longer_text(tagged):
    model = Classifier("ceclcnn", epochs=15, maps=64).fit(*tagged)
    assert f1_score(tagged[1], model.predict(tagged[0]), average="micro") > 0.8
    text = "あ鮫の松" + "あいうえお" * 2
    assert np.isfinite(model.explain(text, "tree").weights).all()
    fish, illness, tree = model.model_.scores(Spans.of([text]))[0]
    assert min(fish, tree) > illness


@pytest.mark.parametrize("wrap", [np.array, sparse.csr_array, lambda y: y.astype(bool).tolist()])
def test_it_works_inside_scikit_learn_even_with_a_label_in_no_row(tagged, wrap):
    texts, y = tagged[0], np.pad(tagged[1].to_numpy(), ((0, 0), (0, 1)))
    model = Classifier("ngram-plus").fit(texts, wrap(y))
    assert model.classes_.tolist() == [0, 1, 2, 3] and model.score(texts, y) > 0.95
    assert cross_val_score(Classifier("ngram-svm"), texts, y, cv=2, scoring="f1_micro").min() > 0.9


def test_lists_of_names_are_refused_with_the_remedy():
    with pytest.raises(CeclcnnError, match="MultiLabelBinarizer"):
        Classifier().fit(["鮫", "松"], [["a", "b"], ["b"]])


def test_f1_is_scikit_learns():
    truth, predicted = np.random.default_rng(0).random((2, 100, 4)) < 0.3
    evaluation = Evaluation([*"abcd"], truth, predicted, pd.DataFrame())
    for name in "micro", "macro":
        expected = f1_score(truth, predicted, average=name)
        assert getattr(evaluation, f"{name}_f1") == pytest.approx(expected)


def test_each_labels_line_is_found_and_its_threshold_is_about_the_best():
    rng, ones = np.random.default_rng(0), np.ones(20_000)
    scores = rng.normal(size=(20_000, 2))
    chances = sigmoid(scores * [3, 1.5] + [0, -3])
    truth = rng.random(scores.shape) < chances
    assert np.allclose(platt_scaling(scores, ones, truth, ones), [[3, 1.5], [0, -3]], atol=0.15)
    rare = best_thresholds(chances, truth, ones)[1]
    f1 = [f1_score(truth[:, 1], chances[:, 1] > t) for t in (rare, 0.1, 0.15, 0.2, 0.3, 0.5)]
    assert f1[0] > max(f1) - 0.005 > f1[-1] + 0.1
