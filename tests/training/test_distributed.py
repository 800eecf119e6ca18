import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

# One step of the paper's model, and then ceclcnn-plus. Each process saves what it has seen.
TRAIN = """
import os, pickle, sys
from pathlib import Path
from unittest import mock
from ceclcnn.settings import settings_from
from ceclcnn.sources.user_file import UserFile
from ceclcnn.training import trainer
from ceclcnn.training.fit import Fit
from ceclcnn.training.hardware import process_group
from ceclcnn.training.learners import ngrams

def end_epoch(self, progress, validation, epochs):
    seen.setdefault("gradients", [p.grad.numpy().copy() for p in self.network.parameters()])
    original(self, progress, validation, epochs)

original, trainer.Trainer._end_epoch = trainer.Trainer._end_epoch, end_epoch
ngrams.solve_svm = mock.Mock(wraps=ngrams.solve_svm)
corpus, seen = UserFile(path=sys.argv[1]).corpus(), {}
options = {"epochs": 1, "device": "cpu", "precision": "float32"}
paper = settings_from(model="ceclcnn", batch_size=1000, wt_ratio=0, re_prob=0, **options)
with process_group(paper.training) as seen["writes"]:
    seen["loss"] = Fit(corpus, paper).model.provenance.history[0]["train_loss"]
    plus = Fit(corpus, settings_from(batch_size=64, **options)).model
test = corpus[corpus["split"] == "test"]
seen["probabilities"] = plus.probabilities(test["text"].tolist())
seen["accuracy"] = (seen["probabilities"].argmax(1) == test["label"].map(plus.labels.index)).mean()
seen["svms"] = ngrams.solve_svm.call_count
Path(sys.argv[2], os.environ.get("RANK", "alone")).write_bytes(pickle.dumps(seen))
"""


@pytest.fixture(scope="module")
def processes(terms_csv, tmp_path_factory):
    """A process that trained alone, and the first and the second of two under torchrun."""
    folder = tmp_path_factory.mktemp("distributed")
    (folder / "train.py").write_text(TRAIN)
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    environment = os.environ | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {})
    for launcher in [], [*torchrun, "--nproc-per-node", "2"]:
        command = [sys.executable, *launcher, folder / "train.py", terms_csv, folder]
        subprocess.run(command, env=environment, check=True, timeout=200)
    return [pickle.loads((folder / name).read_bytes()) for name in ("alone", "0", "1")]


def test_two_processes_get_one_processs_gradients_and_one_of_them_writes(processes):
    alone, first, second = processes
    assert [each["writes"] for each in processes] == [True, True, False]
    assert first["loss"] == second["loss"] == pytest.approx(alone["loss"], abs=1e-4)
    for one, two in zip(alone["gradients"], first["gradients"], strict=True):
        assert np.linalg.norm(one - two) < 1e-3 * np.linalg.norm(one)


def test_only_the_first_process_fits_the_ngrams_of_ceclcnn_plus(processes):
    alone, first, second = processes
    assert (first["svms"], second["svms"]) == (alone["svms"], 0) and alone["svms"]
    for each in first, second:
        assert each["accuracy"] > 0.95
        assert np.abs(each["probabilities"] - alone["probabilities"]).mean() < 0.01
