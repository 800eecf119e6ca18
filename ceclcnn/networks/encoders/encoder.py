"""What a character encoder does. A new one needs only `__init__` and `forward`."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from ceclcnn.networks.architecture import Architecture

_GLYPHS_A_PASS = 1024


class Encoder(nn.Module, ABC):
    encodes_unseen = True
    """Whether a character that training never saw gets a code of its own."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()

    @abstractmethod
    def forward(self, images: Tensor) -> Tensor:
        """(glyphs, 36, 36) bytes to (glyphs, code size)."""

    def initialise(self, images: Tensor) -> None:
        """Set the starting weights, given the training characters' glyphs."""

    def train_on(self, images: Tensor) -> None:
        """Training is about to run on these characters. Those of an earlier run come first."""

    def encode_batch(self, images: Tensor, characters: Tensor) -> Tensor:
        """A training step's codes. `characters` say which training character each image shows."""
        return self(images)

    def encode_alphabet(self, images: Tensor) -> Tensor:
        """As `encode`, for glyphs that begin with those of the training characters, in order."""
        return self.encode(images)

    @torch.no_grad()
    def encode(self, images: Tensor) -> Tensor:
        """The codes of any number of glyphs, in bounded memory."""
        return torch.cat([self(part) for part in images.split(_GLYPHS_A_PASS)])


def pixels_of(images: Tensor) -> Tensor:
    """(glyphs, rows, columns) bytes to (glyphs, 1, rows, columns) values from 0 to 1."""
    # Going through a last axis of one channel gives the channels-last layout, the fast one.
    return (images[..., None] / 255).permute(0, 3, 1, 2)
