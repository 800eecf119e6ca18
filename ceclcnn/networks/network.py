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
        return self.head.first.weight.device

    def forward(self, batch: Batch) -> Tensor:
        codes = with_blank(self.encoder(torch.from_numpy(batch.images).to(self.device)))
        gain, chunks = torch.from_numpy(batch.gain).to(self.device), batch.chunks
        if gain.ndim == 0:
            return self.head(self.head.tables(codes * gain), chunks)
        # With single elements dropped, no two occurrences have the same code.
        codes = codes.index_select(0, torch.from_numpy(chunks.symbols).to(self.device)) * gain
        own_rows = Spans(np.arange(1, len(codes) + 1), chunks.starts, chunks.lengths)
        return self.head(self.head.tables(with_blank(codes)), own_rows)

    @torch.no_grad()
    def encode(self, images: np.ndarray) -> Tensor:
        """(glyphs, 128) codes of any number of glyphs, in bounded memory."""
        parts = torch.tensor(images, device=self.device).split(_GLYPHS_A_PASS)
        return torch.cat([self.encoder(part) for part in parts])


def with_blank(codes: Tensor) -> Tensor:
    return functional.pad(codes, (0, 0, 1, 0))
