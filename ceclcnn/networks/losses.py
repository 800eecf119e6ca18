"""The loss and the hits of logits, for one class a text or for several labels."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


def losses_of(logits: Tensor, labels: np.ndarray, smoothing: float = 0.0) -> Tensor:
    """The cross-entropy of each row, against class numbers or a matrix of booleans."""
    truth = torch.tensor(labels, device=logits.device)
    if truth.ndim == 1:
        return functional.cross_entropy(logits, truth, reduction="none", label_smoothing=smoothing)
    targets = truth * (1 - smoothing) + smoothing / truth.shape[1]
    return functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1)


def hits_of(logits: Tensor, labels: np.ndarray) -> Tensor:
    truth = torch.tensor(labels, device=logits.device)
    return logits.argmax(1) == truth if truth.ndim == 1 else ((logits > 0) == truth).all(1)
