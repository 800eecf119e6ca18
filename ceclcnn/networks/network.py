"""An encoder and a head put together, and the batch that they train on."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.encoders.encoder import Encoder
from ceclcnn.networks.heads.head import Head
from ceclcnn.parts import part_named
from ceclcnn.spans import Spans


@dataclass(frozen=True)
class Batch:
    images: np.ndarray
    """Each distinct glyph of the batch once, erased or not."""
    characters: np.ndarray
    """Which of the alphabet each image shows."""
    chunks: Spans
    """Symbol `i` stands for `images[i - 1]`, and 0 for a wildcard."""
    gain: np.ndarray
    """What wildcard training multiplies codes by: one number, or one per element and occurrence."""


class Network(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        encoder = part_named(
            architecture.encoder, package=f"{__package__}.encoders", role="encoder"
        )
        head = part_named(architecture.head, package=f"{__package__}.heads", role="head")
        self.architecture = architecture
        self.encoder: Encoder = encoder(architecture)
        self.head: Head = head(architecture)

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def initialise(self, images: np.ndarray) -> None:
        """Set the starting weights, given the training characters' glyphs."""
        self.encoder.initialise(self.tensor(images))
        self.head.initialise()

    def forward(self, batch: Batch) -> Tensor:
        images, characters, gain = map(self.tensor, (batch.images, batch.characters, batch.gain))
        codes, chunks = with_blank(self.encoder.encode_batch(images, characters)), batch.chunks
        if gain.ndim == 0:
            return self.head(self.head.tables(codes * gain), chunks)
        # With single elements dropped, no two occurrences have the same code.
        codes = codes.index_select(0, self.tensor(chunks.symbols)) * gain
        own_rows = Spans(np.arange(1, len(codes) + 1), chunks.starts, chunks.lengths)
        return self.head(self.head.tables(with_blank(codes)), own_rows)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self.device)


def with_blank(codes: Tensor) -> Tensor:
    return functional.pad(codes, (0, 0, 1, 0))
