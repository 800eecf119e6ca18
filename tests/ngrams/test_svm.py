"""The compact matrix and the compiled descent, against SciPy's matrices and scikit-learn's SVM."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from ceclcnn.ngrams import descent, matrix
from ceclcnn.ngrams.descent import Rows
from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.matrix import CountMatrix, tf_idf
from ceclcnn.ngrams.svm import Choice, solve_svm
from ceclcnn.ngrams.vocabulary import commonest_ngrams
from ceclcnn.spans import Spans
from ceclcnn.windows import LONGEST_PIECE

ROWS = 200
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, ROWS)


def problem(classes, norm_power=1.0):
    """Uneven classes that overlap. One text is empty, and one as long as any can be."""
    rng = np.random.default_rng(classes)
    labels = np.maximum(0, np.arange(ROWS) % (classes + 2) - 2)
    codes = (0x4E00 + 2 * label + rng.integers(0, 6, rng.integers(1, 9)) for label in labels[2:])
    texts = Spans.of(["", "一" * LONGEST_PIECE, *("".join(map(chr, own)) for own in codes)])
    features, counts = tf_idf(texts, commonest_ngrams(texts, most=300)[0])
    features = replace(features, norm_power=norm_power)
    plain = features.frequencies(texts).toarray().astype(float) * features.scales
    plain /= np.linalg.norm(plain, axis=1, keepdims=True).clip(min=1e-9) ** norm_power
    return Rows.of(counts, features, WEIGHTS), labels, plain, counts


def their_scores(plain, labels, choice):
    balance = "balanced" if choice.balanced else None
    svm = LinearSVC(C=choice.cost, class_weight=balance, dual=False, tol=1e-9)
    return svm.fit(plain, labels, WEIGHTS).decision_function(plain)


@pytest.mark.parametrize("classes", [2, 3, 4, 17])
@pytest.mark.parametrize(
    ("choice", "norm_power"), [(Choice(2, False), 1), (Choice(0.25, True), 0.5)]
)
def test_the_solution_is_linear_svcs(classes, choice, norm_power, monkeypatch):
    monkeypatch.setattr(matrix, "_BLOCK", 100)
    rows, labels, plain, _ = problem(classes, norm_power)
    theirs = their_scores(plain, labels, choice)
    theirs = np.stack([-theirs, theirs], axis=1) if classes == 2 else theirs
    weights, bias = solve_svm(rows, labels, choice)
    assert np.abs(plain @ weights + bias - theirs).mean() < 0.01
    monkeypatch.setattr(descent, "_TOLERANCE", 1e-10)
    weights, bias = solve_svm(rows, labels, choice)
    assert np.abs(plain @ weights + bias - theirs).max() < 0.001


@pytest.mark.parametrize("balanced", [False, True])
def test_each_of_several_labels_has_its_own_svm(balanced, monkeypatch):
    monkeypatch.setattr(descent, "_TOLERANCE", 1e-10)
    rows, classes, plain, _ = problem(7)
    labels = np.stack([classes < 3, classes % 3 == 1, classes < 0, classes >= 0], axis=1)
    weights, bias = solve_svm(rows, labels, Choice(1, balanced))
    scores = (plain @ weights + bias) / 2
    for own, found in zip(labels.T[:2], scores.T[:2], strict=True):
        assert np.abs(found - their_scores(plain, own, Choice(1, balanced))).max() < 0.001
    assert (scores[:, 2:] == [-1, 1]).all()


def test_an_entry_holds_the_last_of_a_million_columns():
    symbols, text = np.arange(1_000_000), Spans.of([chr(999_999) * 3])
    counts = CountMatrix.of(text, Features.unscaled([symbols, symbols[:0], symbols[:0]]))
    assert counts.squared_lengths(np.float32(symbols == 999_999)) == pytest.approx(
        (1 + np.log(3)) ** 2
    )


def test_presence_adds_up_the_weights_of_the_rows_that_have_an_ngram():
    _, classes, plain, counts = problem(3)
    weighted, several = (plain > 0).T * WEIGHTS, classes[:, None] > [0, 1, 2]
    assert np.allclose(counts.presence(classes, WEIGHTS), weighted @ np.eye(3)[classes])
    assert np.allclose(counts.presence(several, WEIGHTS), weighted @ several)
    assert np.allclose(counts.presence(None, WEIGHTS)[:, 0], weighted.sum(axis=1))
