"""Where training runs: the device, its precision, and the processes that torchrun starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import distributed

from ceclcnn.errors import CeclcnnError
from ceclcnn.networks.precision import has_bfloat16
from ceclcnn.settings import Training


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bfloat16: bool
    rank: int = 0
    processes: int = 1

    @classmethod
    def find(cls, training: Training) -> "Hardware":
        device = _device(training)
        native = has_bfloat16(device)
        bfloat16 = native if training.precision == "auto" else training.precision == "bfloat16"
        if distributed.is_available() and distributed.is_initialized():
            return cls(device, bfloat16, distributed.get_rank(), distributed.get_world_size())
        return cls(device, bfloat16)

    @contextmanager
    def seeded(self, seed: int, step: int) -> Iterator[None]:
        """Dropout that a resumed run repeats, with the caller's own generators left as they are."""
        own_seed = int(np.random.SeedSequence([seed, 2, step, self.rank]).generate_state(1)[0])
        gpus = [self.device.index] if self.device.type == "cuda" else []
        with torch.random.fork_rng(devices=gpus):
            generator = torch.cuda.default_generators[gpus[0]] if gpus else torch.default_generator
            generator.manual_seed(own_seed)
            yield

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)


@contextmanager
def process_group(training: Training) -> Iterator[bool]:
    """Join the other processes when started by torchrun. Yields whether this one writes outputs."""
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield True
        return
    distributed.init_process_group("nccl" if _device(training).type == "cuda" else "gloo")
    try:
        yield distributed.get_rank() == 0
    finally:
        distributed.destroy_process_group()


def _device(training: Training) -> torch.device:
    if training.device != "cpu" and torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    if training.device == "cuda":
        raise CeclcnnError("device is 'cuda', but PyTorch finds no CUDA device; use 'auto'")
    return torch.device("cpu")
