"""An encoder and a head put together, and the batch that they train on."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.head import Head
from ceclcnn.spans import Spans

_GLYPHS_A_PASS = 1024


@dataclass(frozen=True)
class Batch:
    images: np.ndarray
    """Each distinct glyph of the batch once, erased or not."""
    characters: np.ndarray
    """Which of the alphabet each image shows."""
    chunks: Spans
    """Symbol `i` stands for `images[i - 1]`, and 0 for a wildcard."""
    labels: np.ndarray
    gain: np.ndarray
    """What wildcard training multiplies codes by: one number, or one per element and occurrence."""


class Network(nn.Module):
    def __init__(self, encoder: nn.Module, head: Head) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def forward(self, batch: Batch) -> Tensor:
        codes = with_blank(self._codes_of(batch))
        gain, chunks = torch.from_numpy(batch.gain).to(self.device), batch.chunks
        if gain.ndim == 0:
            return self.head(self.head.tables(codes * gain), chunks)
        # With single elements dropped, no two occurrences have the same code.
        codes = codes.index_select(0, torch.from_numpy(chunks.symbols).to(self.device)) * gain
        own_rows = Spans(np.arange(1, len(codes) + 1), chunks.starts, chunks.lengths)
        return self.head(self.head.tables(with_blank(codes)), own_rows)

    @torch.no_grad()
    def encode(self, images: np.ndarray) -> Tensor:
        """The codes of any number of glyphs, in bounded memory."""
        parts = torch.tensor(images, device=self.device).split(_GLYPHS_A_PASS)
        return torch.cat([self.encoder(part) for part in parts])

    def encode_alphabet(self, images: np.ndarray) -> Tensor:
        """As `encode`, for glyphs that begin with those of the training characters, in order."""
        return self.encode(images)

    def _codes_of(self, batch: Batch) -> Tensor:
        return self.encoder(torch.from_numpy(batch.images).to(self.device))


class FrozenNetwork(Network):
    """Its encoder has learnt all that it will, so the training characters are encoded once."""

    _codes: Tensor

    def freeze(self, images: np.ndarray) -> None:
        self.encoder.requires_grad_(False)
        self.register_buffer("_codes", self.encode(images), persistent=False)

    def _codes_of(self, batch: Batch) -> Tensor:
        return self._codes[batch.characters]


class LookupNetwork(Network):
    """A table holds the training characters' codes, and all other characters get zeros."""

    encoder: nn.Embedding

    def encode(self, images: np.ndarray) -> Tensor:
        return self.encoder.weight.new_zeros(len(images), self.encoder.embedding_dim)

    def encode_alphabet(self, images: np.ndarray) -> Tensor:
        table = self.encoder.weight.detach()
        return torch.cat([table, self.encode(images[len(table) :])])

    def _codes_of(self, batch: Batch) -> Tensor:
        return self.encoder(torch.from_numpy(batch.characters).to(self.device))


def with_blank(codes: Tensor) -> Tensor:
    return functional.pad(codes, (0, 0, 1, 0))
