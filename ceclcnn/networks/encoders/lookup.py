"""Liu's LOOKUP: a table holds the training characters' codes, and all others get zeros."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.encoders.encoder import Encoder

_STARTING_DEVIATION = 0.1


class LookupEncoder(Encoder):
    encodes_unseen = False

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.weight = nn.Parameter(torch.empty(architecture.characters, architecture.code_size))

    def forward(self, images: Tensor) -> Tensor:
        return self.weight.new_zeros(len(images), self.weight.shape[1])

    def initialise(self, images: Tensor) -> None:
        nn.init.normal_(self.weight, std=_STARTING_DEVIATION)

    def train_on(self, images: Tensor) -> None:
        self.weight = nn.Parameter(self.encode_alphabet(images))

    def encode_batch(self, images: Tensor, characters: Tensor) -> Tensor:
        return functional.embedding(characters, self.weight)

    def encode_alphabet(self, images: Tensor) -> Tensor:
        return torch.cat([self.weight.detach(), self.encode(images[len(self.weight) :])])
