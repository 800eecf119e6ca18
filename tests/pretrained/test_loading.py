"""An encoder that cannot be had is named before any training, and none brings code with it."""

import json
import shutil
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

from ceclcnn import CeclcnnError, Classifier
from ceclcnn.pretrained.encoder import Encoder
from ceclcnn.training.learners.network import NetworkLearner


@pytest.fixture
def refused(monkeypatch, tmp_path):
    """Checks a fit's error, with an empty cache and a hub on our own port that never answers."""
    monkeypatch.setattr(NetworkLearner, "tune", lambda _: pytest.fail("training began"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)

    def check(pretrained, message, model="ceclcnn-max"):
        with pytest.raises(CeclcnnError, match=message):
            Classifier(model, pretrained=pretrained).fit([*"鮫松"], [0, 1])

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield check


@pytest.fixture
def folder(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder(), tmp_path / "encoder")


def configure(folder, **keys):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | keys))


def test_no_network(refused, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # between the library's own retries
    refused(None, "cannot download the encoder sentence-transformers/.* a folder")


def test_an_unknown_name(refused, monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404)
            self.send_header("X-Error-Code", "RepoNotFound")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        refused("nobody/nothing", "'nobody/nothing', which is neither a folder nor a model")
        hub.shutdown()
    refused("./no/such/folder", "neither a folder nor a model")


def test_a_missing_extra(refused, folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    refused(folder, r"pip install \".\[pretrained\]\"")


def test_a_model_with_no_encoder(refused, folder):
    refused(folder, "ceclcnn-plus has no pretrained encoder", model="ceclcnn-plus")


def test_pickled_weights(refused, folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    refused(folder, "no weights in safetensors format")


def test_missing_weights(refused, folder):
    weights = load_file(folder / "model.safetensors")
    kept = {name: weight for name, weight in weights.items() if "layer.5" not in name}
    save_file(kept, folder / "model.safetensors")
    refused(folder, "lacks the weight encoder.layer.5")


@pytest.mark.parametrize("files", ["config.json", "tokenizer*"])
def test_missing_files(refused, folder, files):
    for path in folder.glob(files):
        path.unlink()
    refused(folder, "cannot be used as a text encoder")


def test_code_that_comes_with_an_encoder_is_not_run(refused, folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own = {"AutoModel": "own.Model", "AutoConfig": "own.Config"}
    configure(folder, auto_map=own, _attn_implementation_internal="own", attn_implementation="own")
    assert "own" not in json.dumps(Encoder.load(str(folder)).config)
    configure(folder, model_type="own")
    refused(folder, "code that comes with a model is never run")
    assert not (tmp_path / "ran").exists()
