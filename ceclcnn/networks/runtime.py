"""PyTorch's settings for the whole process, changed for our own work and then put back."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ceclcnn.errors import CeclcnnError

# Layers draw from the one global generator, so two threads must take turns with it.
_GENERATOR = threading.RLock()
_TF32, _tf32_before = threading.Lock(), list[bool]()
CPU = torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes in it itself. Emulated, it is a hundred times slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def preferred_device(setting: str) -> torch.device:
    """The device that the setting "auto", "cpu" or "cuda" means."""
    if setting != "cpu" and torch.cuda.is_available():
        return torch.device("cuda", torch.cuda.current_device())
    if setting == "cuda":
        raise CeclcnnError("device is 'cuda', but PyTorch finds no CUDA device; use 'auto'")
    return CPU


@contextmanager
def seeded(seed: int, device: torch.device = CPU) -> Iterator[None]:
    """Draws that depend on `seed` alone, with the caller's own generators left as they are."""
    gpus = [device.index] if device.type == "cuda" else []
    with _GENERATOR, torch.random.fork_rng(devices=gpus):
        generator = torch.cuda.default_generators[gpus[0]] if gpus else torch.default_generator
        generator.manual_seed(seed)
        yield


@contextmanager
def computing(*, gradients: bool) -> Iterator[None]:
    """The same arithmetic whatever mode the caller is in, such as `no_grad` or `inference_mode`."""
    with _without_tf32(), torch.inference_mode(False), torch.set_grad_enabled(gradients):
        yield


@contextmanager
def _without_tf32() -> Iterator[None]:
    """By default cuDNN rounds the inputs of a float32 convolution to TF32's ten bits."""
    cudnn = torch.backends.cudnn
    with _TF32:
        _tf32_before.append(cudnn.allow_tf32)
        cudnn.allow_tf32 = False
    try:
        yield
    finally:
        with _TF32:  # of several threads, the last to leave puts back what the first found
            cudnn.allow_tf32 = _tf32_before.pop()
