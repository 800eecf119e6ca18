"""Where training runs: the device, its precision, and the processes that torchrun starts."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import torch
from torch import distributed

from ceclcnn.errors import CeclcnnError
from ceclcnn.networks.runtime import has_bfloat16, preferred_device, seeded
from ceclcnn.settings import Training


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    bfloat16: bool
    rank: int = 0
    processes: int = 1

    @classmethod
    def find(cls, training: Training) -> "Hardware":
        device = preferred_device(training.device)
        native = has_bfloat16(device)
        bfloat16 = native if training.precision == "auto" else training.precision == "bfloat16"
        if distributed.is_available() and distributed.is_initialized():
            return cls(device, bfloat16, distributed.get_rank(), distributed.get_world_size())
        return cls(device, bfloat16)

    @property
    def batch_threads(self) -> int:
        """A GPU would wait for each batch to be made, so threads make them ahead."""
        return 4 if self.device.type == "cuda" else 0

    def seeded(self, seed: int, step: int) -> AbstractContextManager[None]:
        """Dropout that a resumed run repeats."""
        own_seed = int(np.random.SeedSequence([seed, 2, step, self.rank]).generate_state(1)[0])
        return seeded(own_seed, self.device)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)


@contextmanager
def process_group(training: Training) -> Iterator[bool]:
    """Join the other processes when started by torchrun. Yields whether this one writes outputs."""
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield True
        return
    on_gpus = preferred_device(training.device).type == "cuda"
    if on_gpus:
        processes, gpus = int(os.environ["LOCAL_WORLD_SIZE"]), torch.cuda.device_count()
        if processes > gpus:
            raise CeclcnnError(
                f"torchrun started {processes} processes on a machine with {gpus} GPU(s), and each "
                f"needs its own; give --nproc-per-node {gpus}, or set training.device to cpu"
            )
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    # The others wait while the first fits the n-grams, which can outlast NCCL's ten minutes.
    distributed.init_process_group("nccl" if on_gpus else "gloo", timeout=timedelta(days=1))
    try:
        yield distributed.get_rank() == 0
    finally:
        distributed.destroy_process_group()
