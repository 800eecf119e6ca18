"""What a network's run has reached, and how that is put into a checkpoint."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from ceclcnn.progress import log
from ceclcnn.terms.term import State


@dataclass
class Progress:
    step: int = 0
    loss_sum: float = 0.0
    correct: int = 0
    history: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def state(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> State:
        groups = {"weights": network.state_dict(), "best": self.best_weights}
        groups |= {str(index): state for index, state in optimiser.state_dict()["state"].items()}
        arrays = {
            f"{group}/{name}": tensor.cpu().numpy()
            for group, tensors in groups.items()
            for name, tensor in tensors.items()
        }
        return State({k: v for k, v in vars(self).items() if k != "best_weights"}, arrays)

    @classmethod
    def restore(
        cls, state: State | None, network: nn.Module, optimiser: torch.optim.Optimizer
    ) -> "Progress":
        """Put a saved `state` into the network and the optimiser. With none, a run starts."""
        if state is None:
            return cls()
        groups: dict[str, dict[str, Tensor]] = {}
        for key, array in state.arrays.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        network.load_state_dict(groups.pop("weights"))
        progress = cls(**state.header, best_weights=groups.pop("best", {}))
        moments = {int(index): tensors for index, tensors in groups.items()}
        optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
        log.info("resuming from step %d", progress.step)
        return progress
