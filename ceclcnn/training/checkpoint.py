"""The state of an unfinished run, on disk, tied to the data, settings and code that made it."""

import hashlib
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.errors import CeclcnnError
from ceclcnn.modelfile import read_model_file, write_model_file
from ceclcnn.progress import log

SECONDS_BETWEEN_SAVES = 30.0


@dataclass
class Progress:
    """What a run has reached, beside its weights and optimiser."""

    step: int = 0
    loss_sum: float = 0.0
    correct: int = 0
    history: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Checkpoint:
    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self.fingerprint = path, fingerprint
        self._saved_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES

    def save(
        self, progress: Progress, network: nn.Module, optimiser: torch.optim.Optimizer
    ) -> None:
        groups = {"weights": network.state_dict(), "best": progress.best_weights}
        groups |= {str(index): state for index, state in optimiser.state_dict()["state"].items()}
        arrays = {
            f"{group}/{name}": tensor.cpu().numpy()
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
        counters = {name: value for name, value in vars(progress).items() if name != "best_weights"}
        header = {"fingerprint": self.fingerprint, "progress": counters}
        write_model_file(self.path, kind="checkpoint", version=1, header=header, arrays=arrays)
        self._saved_at = time.monotonic()

    def restore(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> Progress:
        """Load the saved state if it is this very run's; otherwise the run starts afresh."""
        try:
            _, header, arrays = read_model_file(self.path, kind="checkpoint", newest_version=1)
        except (FileNotFoundError, CeclcnnError):
            return Progress()
        if header["fingerprint"] != self.fingerprint:
            log.info("%s is from other settings, data or code: starting afresh", self.path)
            return Progress()
        groups: dict[str, dict[str, Tensor]] = {}
        for key, array in arrays.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        network.load_state_dict(groups.pop("weights"))
        progress = Progress(**header["progress"], best_weights=groups.pop("best", {}))
        state = {int(index): tensors for index, tensors in groups.items()}
        optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
        log.info("resuming from step %d", progress.step)
        return progress


def fingerprint_of(description: str, *arrays: np.ndarray) -> str:
    digest = hashlib.sha256(description.encode())
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array).data)
    package = Path(__file__).parents[1]
    for folder in ("glyphs", "networks", "training"):
        for module in sorted((package / folder).glob("*.py")):
            digest.update(module.read_bytes())
    return digest.hexdigest()
