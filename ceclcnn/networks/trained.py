"""Any trained network in PyTorch: its codes, its scores and their gradients, as NumPy's arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.network import Network, with_blank
from ceclcnn.networks.runtime import computing, preferred_device, seeded
from ceclcnn.spans import Spans, alphabet_of
from ceclcnn.windows import LONGEST_PIECE

CodesOf = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class TrainedNetwork:
    network: Network

    @classmethod
    @computing(gradients=False)
    def of(cls, architecture: Architecture, weights: dict[str, np.ndarray]) -> Self:
        with seeded(0):  # loading must not move the caller's generator
            network = Network(architecture)
        network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
        return cls(network.eval())

    def run_on(self, device: str) -> None:
        if (wanted := preferred_device(device)) != self.network.device:
            with computing(gradients=False):
                self.network.to(wanted)

    @computing(gradients=False)
    def encode(self, images: np.ndarray) -> np.ndarray:
        return self.network.encoder.encode(self.network.tensor(images)).cpu().numpy()

    @computing(gradients=False)
    def scores(self, texts: Spans, codes_of: CodesOf) -> np.ndarray:
        texts, head = texts.packed(), self.network.head
        alphabet = alphabet_of(texts.symbols)
        rows = np.zeros(alphabet.max(initial=0) + 1, dtype=np.int32)
        rows[alphabet] = 1 + np.arange(len(alphabet))
        tables = head.tables(with_blank(self.network.tensor(codes_of(alphabet))))
        return head.read(tables, texts.translated(rows)).cpu().numpy()

    @computing(gradients=True)
    def attribute(self, text: Spans, direction: np.ndarray, codes_of: CodesOf) -> np.ndarray:
        """Grad-CAM at the character codes.

        The gradient is kept per position, where the original averages it over the image. This
        network's head knows where things stand, so that average would blur and mislead.
        """
        head, parts = self.network.head, []
        pieces, _ = head.pieces(text)[0].pieces(LONGEST_PIECE)
        for index in range(len(pieces)):
            piece = pieces[index : index + 1]
            codes = self.network.tensor(codes_of(piece.flat())).requires_grad_()
            own_rows = Spans(np.arange(1, len(codes) + 1), np.zeros(1, dtype=int), piece.lengths)
            scores = head.read(head.tables(with_blank(codes)), own_rows)[0]
            (gradient,) = torch.autograd.grad(scores @ scores.new_tensor(direction), codes)
            parts.append((gradient * codes.detach()).sum(1).cpu().numpy())
        unread = text.lengths[0] - pieces.lengths.sum()
        return np.pad(np.concatenate(parts), (0, unread)) / len(pieces)
