"""Devices and PyTorch's global state. CUDA is mocked, so these need no GPU."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
import torch

from ceclcnn import CeclcnnError, Classifier
from ceclcnn.networks.network import Network
from ceclcnn.settings import Training
from ceclcnn.training import hardware


class MovedError(Exception):
    pass


@pytest.fixture
def cuda(monkeypatch):
    """Makes one GPU appear."""

    def appear():
        for name, value in ("is_available", True), ("device_count", 1), ("current_device", 0):
            monkeypatch.setattr(torch.cuda, name, lambda value=value: value)
        monkeypatch.setattr(torch.cuda, "set_device", mock.Mock())
        monkeypatch.setattr(Network, "to", mock.Mock(side_effect=MovedError))

    return appear


def test_a_loaded_model_obeys_its_device(trained, cuda, tmp_path):
    trained().save(tmp_path / "auto")
    trained("liu-lookup").save(tmp_path / "uncompiled")
    Classifier("liu-lookup", epochs=1, device="cpu").fit([*"鮫松"], [0, 1]).save(tmp_path / "cpu")
    cuda()
    Classifier.load(tmp_path / "cpu").predict(["鮫"])
    Classifier.load(tmp_path / "uncompiled", "cpu").predict(["鮫"])
    with pytest.raises(MovedError):
        Classifier.load(tmp_path / "uncompiled")
    model = Classifier.load(tmp_path / "auto")
    assert model.predict(["鮫"]).tolist() == ["fish"]
    with pytest.raises(MovedError):
        model.set_params(device="cuda").predict(["鮫"])


def test_cuda_is_required_only_when_it_is_asked_for_now(trained, tmp_path, monkeypatch):
    monkeypatch.setitem(trained().model_.provenance.settings, "device", "cuda")
    trained().save(tmp_path / "model")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert Classifier.load(tmp_path / "model").predict(["鮫"]).tolist() == ["fish"]
    with pytest.raises(CeclcnnError, match="finds no CUDA device"):
        Classifier.load(tmp_path / "model", device="cuda")


def test_each_process_of_torchrun_takes_a_gpu_of_its_own(cuda, monkeypatch):
    cuda()
    monkeypatch.setattr(hardware, "distributed", mock.Mock())
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    with pytest.raises(CeclcnnError, match="2 processes on a machine with 1 GPU"):
        hardware.process_group(Training()).__enter__()
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    with hardware.process_group(Training()):
        torch.cuda.set_device.assert_called_once_with(1)


def test_float32_is_not_rounded_to_tf32(monkeypatch):
    allowed, forward = [], Network.forward
    spy = lambda *a: allowed.append(torch.backends.cudnn.allow_tf32) or forward(*a)  # noqa: E731
    monkeypatch.setattr(Network, "forward", spy)
    Classifier(epochs=1, precision="float32").fit([*"鮫松"], [0, 1])
    assert allowed == [False] and torch.backends.cudnn.allow_tf32


def test_two_fits_in_threads_give_what_one_does_alone(terms):
    def fit(_=None):
        return Classifier(epochs=1).fit(*terms).predict_proba(terms[0])

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(fit, range(2))
    assert np.array_equal(first, second) and np.array_equal(first, fit())
    assert torch.backends.cudnn.allow_tf32


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_the_callers_gradient_mode_does_not_matter(mode, tmp_path):
    def weights():
        Classifier(epochs=2).fit([*"鮫松"], [0, 1]).save(tmp_path / "model")
        return Classifier.load(tmp_path / "model").explain("鰤の松").weights

    with mode():
        inside = weights()
    assert inside == weights()
