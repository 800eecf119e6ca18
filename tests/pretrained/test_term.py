"""test_model.py and test_explanation.py also hold ceclcnn-max to what every model must do."""

import logging

import numpy as np
import pytest

from ceclcnn import Classifier
from ceclcnn.pretrained.encoder import Encoder
from ceclcnn.settings import settings_from
from ceclcnn.sources.user_file import UserFile
from ceclcnn.spans import Spans
from ceclcnn.training import checkpoint
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from ceclcnn.training.learners import pretrained

WORDS = {
    "animal": ["犬", "猫", "うさぎ", "ライオン", "馬", "熊"],
    "city": ["東京", "パリ", "ロンドン", "大阪", "ローマ", "ベルリン"],
}
# They share no character with those.
NEW_WORDS = {"animal": ["狼", "老虎", "코끼리", "羊"], "city": ["上海", "서울", "纽约", "莫斯科"]}


def flat(words):
    return [word for own in words.values() for word in own], np.repeat(
        list(words), list(map(len, words.values()))
    )


@pytest.mark.parametrize("name", [None, "google-bert/bert-base-multilingual-cased"])
def test_it_knows_words_that_training_never_saw(name, downloaded):
    downloaded(name)
    model = Classifier("ceclcnn-max", pretrained=name, epochs=1).fit(*flat(WORDS))
    assert model.score(*flat(NEW_WORDS)) >= 7 / 8


def test_a_token_is_explained_by_what_the_score_loses_without_it(small):
    term, direction = small.model_.terms[-1].term, np.array([1, -0.3, -0.7])
    whole, *without = term.scores(Spans.of(["の鮫あ", "鮫あ", "のあ", "の鮫"])) @ direction
    first, second, third = whole - without
    parts = term.attribute(Spans.of([" の鮫 あ"]), direction)
    assert np.allclose(parts, [0, first, second, 0, third], atol=1e-4) and parts.argmax() == 2
    assert not term.attribute(Spans.of([" "]), direction).any()


def test_a_long_text_is_explained_in_runs(small):
    text = Spans.of(["あの" * 2500 + "鮫" * 30 + "あの" * 500])
    parts = small.model_.terms[-1].term.attribute(text, np.array([1, -0.5, -0.5]))
    assert len(parts) == 6030 and abs(parts.argmax() - 5015) < 32


@pytest.fixture(scope="module")
def small(tiny_encoder, terms):
    model = Classifier("ceclcnn-max", pretrained=tiny_encoder(), epochs=1)
    return model.fit(terms[0][:60], terms[1][:60])


def test_every_piece_of_a_long_text_counts(small):
    texts = ["の" * 9000 + end * 100 for end in "鮫松"] + ["鮫" * 100 + "の" * 9000]
    fish, tree, fish_first = small.model_.terms[-1].term.scores(Spans.of(texts))
    assert fish[0] > tree[0] < fish_first[0] and tree[2] > fish[2]


def test_interrupted_tuning_resumes_to_the_same_model(
    tiny_encoder, terms_csv, tmp_path, monkeypatch, caplog
):
    corpus = UserFile(path=terms_csv).corpus()[:60]
    settings = settings_from(model="ceclcnn-max", pretrained=str(tiny_encoder()), epochs=1)
    unbroken, vectors, steps = Fit(corpus, settings).model, Encoder.vectors, iter(range(8))

    def interrupted(encoder, pieces):
        if encoder.network.training and next(steps, None) is None:
            raise KeyboardInterrupt
        return vectors(encoder, pieces)

    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Encoder, "vectors", interrupted)
        Fit(corpus, settings, checkpoints=Checkpoints(tmp_path / "checkpoint"))
    with caplog.at_level(logging.INFO, "ceclcnn"):
        resumed = Fit(corpus, settings, checkpoints=Checkpoints(tmp_path / "checkpoint")).model
    assert "resuming from step 8" in caplog.text.partition("tuning layers")[2]
    assert np.array_equal(*(each.probabilities(corpus["text"]) for each in (resumed, unbroken)))


@pytest.mark.parametrize(("weights", "winners"), [([9, 1, 1, 9], [0, 1]), ([1, 9, 9, 1], [1, 0])])
def test_the_heavier_of_two_labels_of_a_text_wins(tiny_encoder, weights, winners):
    model = Classifier("ceclcnn-max", pretrained=tiny_encoder(), epochs=1)
    term = model.fit([*"鮫鮫松松"], [0, 1, 0, 1], sample_weight=weights).model_.terms[-1].term
    assert term.scores(Spans.of([*"鮫松"])).argmax(1).tolist() == winners


def test_past_its_bounds_the_term_learns_from_a_sample(tiny_encoder, terms, monkeypatch):
    monkeypatch.setattr(pretrained, "MOST_TUNING_CHARACTERS", 400)
    monkeypatch.setattr(pretrained, "MOST_KERNEL_PIECES", 60)
    sizes, solve = [], pretrained.solve_ridge
    monkeypatch.setattr(pretrained, "solve_ridge", lambda *a: sizes.append(len(a[0])) or solve(*a))
    labels, texts = zip(*sorted(zip(terms[1], terms[0], strict=True)), strict=True)
    model = Classifier("ceclcnn-max", pretrained=tiny_encoder(), epochs=1).fit(texts, labels)
    scores = model.model_.terms[-1].term.scores(Spans.of(texts))
    assert max(sizes) == 60 and np.mean(model.classes_[scores.argmax(1)] == labels) > 0.6
