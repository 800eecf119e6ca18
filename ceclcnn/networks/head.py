"""What the sequence heads share: a first convolution that works per character, not per position.

A convolution's output is a sum of one term for each character under its kernel. So each distinct
character is multiplied with the weights once, and every position only adds up table rows.
"""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.spans import Spans

BLANK = 0
"""The row of a table of codes that is all zeros. Padding and wildcards use it; a space does not."""


class Head(nn.Module, ABC):
    first: nn.Conv1d
    longest_piece: int | None = None
    """Where set, `read` cuts a longer text into equal pieces and averages their scores."""

    def tables(self, codes: Tensor) -> Tensor:
        """(characters, 128) codes to their term at each kernel offset: (characters, k, maps)."""
        maps, _, width = self.first.weight.shape
        weight = self.first.weight.permute(2, 0, 1).flatten(0, 1)
        assert self.first.bias is not None
        bias = functional.pad(self.first.bias, (0, (width - 1) * maps))
        return functional.linear(codes, weight, bias).float().view(len(codes), width, maps)

    @abstractmethod
    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        """(chunks, classes) logits for training; the symbols of `chunks` are rows of `tables`."""

    @abstractmethod
    def read(self, tables: Tensor, texts: Spans) -> Tensor:
        """(texts, classes) scores of whole texts: log-probabilities up to a constant a text."""


def add_up_terms(tables: Tensor, neighbourhoods: np.ndarray) -> Tensor:
    """The first convolution at each (..., k) run of table rows: (..., maps)."""
    _, width, maps = tables.shape
    rows = torch.from_numpy(neighbourhoods * width + np.arange(width)).to(tables.device)
    sums = functional.embedding_bag(rows.reshape(-1, width), tables.view(-1, maps), mode="sum")
    return sums.view(*neighbourhoods.shape[:-1], maps)
