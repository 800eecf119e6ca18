"""What a sequence head does: from the codes of a text's characters to the classes' scores."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.networks.architecture import Architecture
from ceclcnn.spans import Spans

BLANK = 0
"""The row of a table of codes that is all zeros. Padding and wildcards use it; a space does not."""


class Head(nn.Module, ABC):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.chunk, self.maps = architecture.chunk, architecture.maps

    def initialise(self) -> None:
        """Set the starting weights, where PyTorch's own will not do."""

    def tables(self, codes: Tensor) -> Tensor:
        """Whatever can be worked out once a character, from (characters, size) codes."""
        return codes

    @abstractmethod
    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        """(chunks, classes) logits for training; the symbols of `chunks` are rows of `tables`."""

    def pieces(self, texts: Spans) -> tuple[Spans, np.ndarray]:
        """The parts of `texts` whose scores are averaged, and which text each is of."""
        return texts.pieces(self.chunk)

    def read(self, tables: Tensor, texts: Spans) -> Tensor:
        """(texts, classes) scores of whole texts: log-probabilities up to a constant a text."""
        pieces, owners = self.pieces(texts)
        logits = self(tables, pieces)
        if len(pieces) == len(texts):
            return logits
        of_text = torch.from_numpy(owners).to(logits.device)
        sums = logits.new_zeros(len(texts), logits.shape[1], dtype=torch.float64)
        return (sums.index_add(0, of_text, logits.double()) / of_text.bincount()[:, None]).float()
