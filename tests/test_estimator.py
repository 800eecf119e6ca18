import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ceclcnn import CeclcnnError, Classifier


def test_it_works_inside_scikit_learn(terms):
    texts, labels = terms
    pipeline = make_pipeline(FunctionTransformer(list), clone(Classifier(epochs=3)))
    search = GridSearchCV(pipeline, {"classifier__wt_ratio": np.array([0, 0.2])}, cv=2)
    assert search.fit(np.array(texts), labels).best_score_ > 0.9
    losses = cross_val_score(
        Classifier("ngram-svm"), pd.Series(texts), pd.Series(labels), cv=2, scoring="neg_log_loss"
    )
    assert (losses > -0.5).all()


@pytest.mark.parametrize(
    "values", [[10, 2, -1], ["01", "NA", "1"], [True, False, True], [1.0, 2.0, 3.0]], ids=str
)
@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
def test_labels_come_back_as_they_were_given(terms, values, wrap, tmp_path):
    named = dict(zip(["fish", "tree", "illness"], values, strict=True))
    model = Classifier("ngram-svm").fit(wrap(terms[0]), wrap([named[x] for x in terms[1]]))
    model.save(tmp_path / "model")
    for each in model, Classifier.load(tmp_path / "model"):
        predicted = each.predict(wrap(["鮫", "松", "痛"])).tolist()
        assert list(map(repr, predicted)) == list(map(repr, values))
        assert each.classes_.tolist() == sorted(set(values))
        assert repr(each.explain("鮫").label) == repr(values[0])


def test_the_seed_alone_decides_and_the_callers_generator_is_untouched(terms):
    state = torch.get_rng_state()
    same, again, other = (
        Classifier(epochs=1, random_state=seed).fit(*terms).predict_proba(["鮫松"])
        for seed in (1, 1, 2)
    )
    assert np.array_equal(same, again) and not np.array_equal(same, other)
    assert torch.equal(state, torch.get_rng_state())


def test_missing_texts_and_no_texts(trained):
    missing, nan, empty = trained().predict_proba([None, np.nan, ""])
    assert np.allclose(missing, empty) and np.allclose(nan, empty)
    assert trained().predict_proba([]).shape == (0, 3)


@pytest.mark.parametrize("model", ["ceclcnn-plus", "ceclcnn", "ngram-svm"])
def test_one_row_a_class_is_enough(model):
    assert Classifier(model).fit(["鮫", "松"], [0, 1]).predict(["鮫", "松"]).tolist() == [0, 1]


def test_a_class_of_two_percent_is_still_found(terms):
    rows = [(f"{a}{b}", "common") for a in terms[0][1:60:3] for b in "あいうえおかきくけこ"]
    rows += [(f"鮫{kana}", "rare") for kana in "あいうえ"]
    model = Classifier(epochs=5).fit(*zip(*rows, strict=True))
    assert model.predict(["鮫の", "松の"]).tolist() == ["rare", "common"]


@pytest.mark.parametrize(
    ("options", "texts", "labels", "message"),
    [
        ({}, "鮫松", ["a", "b"], "not one str"),
        ({}, ["鮫"], ["a", "b"], "1 texts, 2 labels"),
        ({}, [], [], "no rows"),
        ({}, ["鮫", b"x"], ["a", "b"], r"X\[1\] is a bytes"),
        ({}, ["鮫", "松"], ["a", None], r"y\[1\] is missing"),
        ({}, ["鮫", "松"], ["a", 1], "all strings"),
        ({}, ["鮫", "松"], [0.5, 1.2], "measurements"),
        ({}, ["鮫", "松"], ["a", "a"], "two classes"),
        ({}, ["鮫", "松", ""], ["a", "b", "c"], "label 'c' is empty"),
        ({}, np.array([["鮫", "松"]]), ["a"], "several columns"),
        ({"wt_ratio": 1.5}, ["鮫", "松"], ["a", "b"], "wt_ratio is 1.5"),
        ({"model": "cecl"}, ["鮫", "松"], ["a", "b"], "model is 'cecl'.*ceclcnn-plus"),
    ],
)
def test_bad_input_is_named(options, texts, labels, message):
    with pytest.raises(CeclcnnError, match=message):
        Classifier(**options).fit(texts, labels)


def test_predicting_before_fitting():
    with pytest.raises(NotFittedError):
        Classifier().predict(["鮫"])
