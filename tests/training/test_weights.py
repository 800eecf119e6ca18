"""`sample_weight` and `class_weight`."""

import numpy as np
import pytest

from ceclcnn import CeclcnnError, Classifier

MODELS = pytest.mark.parametrize("model", ["ceclcnn-plus", "ngram-svm", "liu-lookup"])
# Every text stands under both labels, so only the weights can decide.
TEXTS = [a + b for a in "あいうえおかきく" for b in "鮫松"] * 2
LABELS = np.repeat([0, 1], 16)


@MODELS
def test_the_heavier_of_two_labels_wins(model):
    sharks = np.array([text[1] == "鮫" for text in TEXTS])
    fitted = Classifier(model, epochs=12).fit(TEXTS, LABELS, np.where(sharks == LABELS, 9, 1))
    assert fitted.predict(["の鮫", "の松"]).tolist() == [1, 0]


@MODELS
@pytest.mark.parametrize("heavier", [0, 1])
def test_the_heavier_class_wins(model, heavier):
    fitted = Classifier(model, epochs=3, class_weight={heavier: 9}).fit(TEXTS, LABELS * 1.0)
    assert set(fitted.predict(TEXTS)) == {heavier}


def test_a_very_heavy_class_or_row_does_not_silence_the_others(terms):
    assert Classifier("ngram-svm", class_weight={"fish": 1000}).fit(*terms).score(*terms) > 0.95
    assert Classifier("ngram-svm").fit(*terms, [1e308] + [1e303] * 239).score(*terms) > 0.95


def test_no_weight_is_no_row_and_equal_weights_are_none(terms):
    texts, labels = terms
    weighted = Classifier("ngram-svm").fit([*texts, "鮫"], [*labels, "dog"], [3] * 240 + [0])
    plain = Classifier("ngram-svm").fit(texts, labels)
    assert np.array_equal(weighted.predict_proba(texts), plain.predict_proba(texts))


@pytest.mark.parametrize(
    ("class_weight", "sample_weight", "message"),
    [
        (None, [1, -1], r"sample_weight\[1\] is -1"),
        (None, [np.nan, 1], r"sample_weight\[0\] is nan"),
        (None, [0, 0], "every sample_weight is zero"),
        (None, [1], "2 labels, 1 weights"),
        ("even", None, "class_weight is 'even'"),
        ({"c": 2}, None, "class_weight names 'c'"),
        ({"a": -2}, None, "negative"),
    ],
)
def test_bad_weights_are_named(class_weight, sample_weight, message):
    with pytest.raises(CeclcnnError, match=message):
        Classifier(class_weight=class_weight).fit([*"鮫松"], [*"ab"], sample_weight)
