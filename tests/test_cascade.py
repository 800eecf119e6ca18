"""The encoder is asked only about unsure texts, and nothing else changes much."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ceclcnn import Classifier
from ceclcnn.cascade import Cascade
from ceclcnn.probabilities import softmax
from ceclcnn.settings import settings_from
from ceclcnn.sources.corpus import build_corpus
from ceclcnn.spans import Spans
from ceclcnn.terms.pretrained import PretrainedTerm
from ceclcnn.training.cascading import fit_cascade
from ceclcnn.training.fit import Fit


def drawn_scores(count, seed):
    """Quick and slow scores whose sum is exactly calibrated, and labels drawn from it."""
    generator = np.random.default_rng(seed)
    quick = generator.normal(0, 2, (count, 3))
    slow = quick + generator.normal(0, 1, quick.shape)
    return quick, slow, (quick + slow + generator.gumbel(size=quick.shape)).argmax(1)


def fitted(quick, slow, labels):
    ones = np.ones(len(labels))
    return fit_cascade(quick, slow, np.zeros(3), ones, labels, ones)


def test_on_new_rows_it_saves_most_questions_and_stays_accurate_and_calibrated():
    cascade, (quick, slow, labels) = fitted(*drawn_scores(2000, 0)), drawn_scores(100_000, 1)
    doubts = cascade.doubts(quick)
    probabilities = softmax(cascade.joined(quick, slow, doubts[:, None]))
    right = probabilities.argmax(1) == labels
    assert (doubts > 0).mean() < 0.4
    assert right.mean() > np.mean((quick + slow).argmax(1) == labels) - 0.005
    for part in doubts == 0, doubts > 0:
        assert probabilities[part].max(1).mean() == pytest.approx(right[part].mean(), abs=0.015)


def test_with_few_rows_or_blind_quick_terms_every_text_is_asked_about():
    quick, slow, labels = drawn_scores(2000, 0)
    assert fitted(quick[:100], slow[:100], labels[:100]) is None
    assert fitted(0 * quick, slow, labels) is None


def test_scores_do_not_jump_at_the_margin():
    quick = np.linspace([0, 0], [2, 0], 2001)
    cascade = Cascade(margin=1, scale=2)
    scores = cascade.joined(quick, np.array([0, 3]), cascade.doubts(quick)[:, None])
    assert np.abs(np.diff(scores, axis=0)).max() < 0.05
    assert scores[[0, -1]].tolist() == [[0, 3], [4, 0]]


@pytest.fixture(scope="module")
def cascaded(tiny_encoder):
    """A model, and new texts. Two thirds of the texts show their class."""
    rng, rows = random.Random(0), []
    for number, split in enumerate(["train"] * 400 + ["val"] * 400 + ["test"] * 60):
        label, text = rng.choice("鮫松"), "".join(rng.choices("あいうえおかきくけこ", k=6))
        rows.append((str(number), text + label * (number % 3 > 0), label, split))
    corpus = build_corpus(pd.DataFrame(rows, columns=["id", "text", "label", "split"]), seed=0)
    settings = settings_from(model="ceclcnn-max", pretrained=str(tiny_encoder()), epochs=1)
    return Fit(corpus, settings).model, corpus.query("split == 'test'")["text"].tolist()


def test_a_saved_model_asks_only_about_texts_that_hide_their_class(cascaded, tmp_path, monkeypatch):
    (model, texts), asked, scores = cascaded, [], PretrainedTerm.scores
    model.save(tmp_path / "model")
    monkeypatch.setattr(
        PretrainedTerm, "scores", lambda term, own: asked.extend(own.strings()) or scores(term, own)
    )
    together = Classifier.load(tmp_path / "model").predict_proba(texts)
    assert asked and {len(text) for text in asked} == {6}
    assert np.allclose(together, np.vstack([model.probabilities([t]) for t in texts]), atol=1e-5)


def test_an_explanation_holds_the_terms_that_answered(cascaded):
    model, direction = cascaded[0], np.array([1.0, -1.0])
    text, whole = Spans.of(["あい鮫"]), replace(model, cascade=None)
    quick = replace(whole, terms=model.terms[:-1]).attribute(text, direction)

    def explained(margin):
        return replace(model, cascade=Cascade(margin, 2)).attribute(text, direction)

    assert np.allclose(explained(1e-6), 2 * quick)
    assert np.allclose(explained(1e6), whole.attribute(text, direction))
    assert not np.allclose(explained(1e6), quick)
