import logging
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch

from ceclcnn import CeclcnnError, Classifier
from ceclcnn.networks.encoders import auto
from ceclcnn.settings import settings_from
from ceclcnn.sources.corpus import build_corpus
from ceclcnn.sources.user_file import UserFile
from ceclcnn.training import checkpoint
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.learners.network import NetworkLearner
from ceclcnn.training.trainer import Trainer, best_epoch

NETWORKS = ["ceclcnn", "ceclcnn-plus", "cae-clcnn", "liu-visual", "liu-lookup"]
# `ceclcnn train`, saving at every step and killing itself at one of its calls of a function.
KILLED_RUN = """
import os, signal, sys
from ceclcnn.cli import app
from ceclcnn.training import checkpoint, trainer

checkpoint.SECONDS_BETWEEN_SAVES = 0
owner, name, calls = eval(sys.argv.pop(1))
original = getattr(owner, name)

def fatal(*arguments):
    global calls
    calls -= 1
    if calls == 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return original(*arguments)

setattr(owner, name, fatal)
app()
"""


@pytest.fixture(scope="module")
def corpus(terms_csv):
    return UserFile(path=terms_csv).corpus()


def test_a_run_killed_three_times_ends_with_the_unbroken_runs_model(terms_csv, corpus, tmp_path):
    def run(moment):
        arguments = ["train", terms_csv, "--output", tmp_path / "resumed", "--epochs", "3"]
        command = [sys.executable, "-c", KILLED_RUN, moment, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    in_a_step, in_a_save = "trainer.Trainer, 'step', 5", "os, 'fsync', 9"
    for moment in in_a_step, in_a_save, "trainer.Trainer, '_end_epoch', 2":
        assert run(moment).returncode == -signal.SIGKILL
        assert not (tmp_path / "resumed").exists()
    assert run("os, 'fsync', -1").stderr.count("resuming from step") == 3
    assert not list(tmp_path.glob("resumed.checkpoint*"))
    unbroken = Fit(corpus, settings_from(epochs=3)).with_test_rows(corpus)
    resumed = Classifier.load(tmp_path / "resumed").predict_proba(corpus["text"])
    assert np.array_equal(resumed, unbroken.probabilities(corpus["text"]))


@pytest.mark.parametrize("change", ["nothing", "settings", "text", "label", "damage"])
def test_only_the_same_run_resumes_from_a_checkpoint(corpus, change, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    path, options = tmp_path / "checkpoint", {"epochs": 1, "batch_size": 100}
    Fit(corpus, settings_from(**options), checkpoints=Checkpoints(path))
    if change == "settings":
        options["wt_ratio"] = 0.2
    elif change == "damage":
        path.write_bytes(path.read_bytes()[:-9])
    elif change != "nothing":
        corpus = corpus.assign(**{change: np.roll(corpus[change], 1)})
    with caplog.at_level(logging.INFO, "ceclcnn"):
        Fit(corpus, settings_from(**options), checkpoints=Checkpoints(path))
    # Three folds and the run that takes in the last one, each with a file of its own.
    assert caplog.text.count("resuming") == {"nothing": 4, "damage": 3}.get(change, 0)


def test_test_rows_have_no_effect_on_the_model(corpus, tmp_path):
    spoilt = corpus.assign(text=corpus["text"].mask(corpus["split"] == "test", "鬱"))
    for name, rows in ("a", corpus), ("b", spoilt):
        Fit(rows, settings_from(epochs=1)).model.save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_the_best_epochs_weights_are_kept(corpus, monkeypatch):
    # With validation labels rotated, the more the network learns the worse it validates.
    rotated = corpus["label"].map({"fish": "tree", "tree": "illness", "illness": "fish"})
    rows = corpus.assign(label=corpus["label"].mask(corpus["split"] == "val", rotated))
    scored, scores = [], NetworkLearner.scores
    monkeypatch.setattr(NetworkLearner, "scores", lambda *a: scored.extend(scores(*a)) or scored)
    model = Fit(rows, settings_from(model="liu-lookup", epochs=12, learning_rate=2e-4)).model
    history = model.provenance.history
    assert best_epoch(history)["val_accuracy"] > history[-1]["val_accuracy"]
    right = np.array(model.labels)[scored[0].argmax(1)] == rows.query("split == 'val'")["label"]
    assert right.mean() == pytest.approx(best_epoch(history)["val_accuracy"])


def test_batches_made_ahead_by_threads_give_the_same_model(corpus, monkeypatch):
    settings = settings_from(model="ceclcnn", epochs=2, maps=8, batch_size=40)
    plain = Fit(corpus, settings).model.probabilities(corpus["text"])
    monkeypatch.setattr(Hardware, "batch_threads", 3)
    assert np.array_equal(Fit(corpus, settings).model.probabilities(corpus["text"]), plain)


def test_with_patience_training_ends_at_the_third_plateau(corpus, monkeypatch):
    accuracies, rates = iter([0.1, 0.1, 0.2, 0.2, 0.1, 0.3, 0.2, 0.3, 0.3, 0.1, 0.9]), []

    def validate(trainer, rows):
        rates.append(trainer.optimiser.param_groups[0]["lr"])
        return 1.0, next(accuracies)

    monkeypatch.setattr(Trainer, "_validate", validate)
    Fit(corpus, settings_from(model="liu-lookup", patience=2, maps=4, batch_size=90))
    assert rates == pytest.approx([0.001] * 5 + [0.0003] * 3 + [0.00009] * 2)


def test_a_diverged_run_fails_with_a_message(terms):
    with pytest.raises(CeclcnnError, match=r"diverged at step .* lower learning_rate"):
        Classifier("ceclcnn", learning_rate=100, epochs=2).fit(*terms)


@pytest.mark.parametrize("model", NETWORKS)
def test_bfloat16_gives_nearly_float32s_loss(model, monkeypatch):
    monkeypatch.setattr(auto, "_MOST_STEPS", 3)
    losses, step = [], Trainer.step
    monkeypatch.setattr(Trainer, "step", lambda *a: losses.append(step(*a)) or losses[-1])
    rows = build_corpus(pd.DataFrame({"id": "", "text": ["鮫の", "松"], "label": [*"ab"]}), seed=0)
    for precision in "float32", "bfloat16":
        Fit(rows, settings_from(model=model, epochs=1, precision=precision))
    assert losses[0][0] != losses[1][0]
    assert losses[0][0] == pytest.approx(losses[1][0], abs=0.03)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("model", [*NETWORKS, "liu-ensemble", "ceclcnn-max"])
def test_a_model_trained_on_cuda_predicts_the_same_on_a_cpu(
    model, terms, tiny_encoder, tmp_path, monkeypatch
):
    encoder = tiny_encoder() if model == "ceclcnn-max" else None
    on_gpu = Classifier(model, pretrained=encoder, epochs=3, device="cuda").fit(*terms)
    on_gpu.save(tmp_path / "model")
    expected = on_gpu.predict_proba(terms[0])
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    on_cpu = Classifier.load(tmp_path / "model").predict_proba(terms[0])
    assert np.abs(on_cpu - expected).max() < 0.01
