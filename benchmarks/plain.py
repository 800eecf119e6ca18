"""The paper's algorithm as one would first write it: every occurrence goes through the encoder.

The benchmark times the library against this, and the tests check the library's results against it.
"""

import torch
from torch import Tensor, nn

from ceclcnn.networks.network import Network

_LAYERS = nn.Conv1d | nn.Conv2d | nn.Linear


class PlainCeclcnn(nn.Module):
    """With `pooling` it is the CLCNN over an autoencoder's codes, pooling in place of strides."""

    def __init__(
        self, *, classes: int, chunk: int = 128, stride: int = 3, pooling: bool = False
    ) -> None:
        super().__init__()
        size, pool, stride = (64, stride, 1) if pooling else (128, 1, stride)
        self.encoder = nn.Sequential(
            *(nn.Conv2d(1, 32, 3), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(32, 32, 3), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(32, 32, 3), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(800, 128), nn.ReLU(), nn.Linear(128, size)),
            nn.Identity() if pooling else nn.ReLU(),
        )
        pooled = nn.MaxPool1d(pool) if pooling else nn.Identity()
        self.convolutions = nn.Sequential(
            *(nn.Conv1d(size, 512, 3, stride), nn.ReLU(), pooled),
            *(nn.Conv1d(512, 512, 3, stride), nn.ReLU(), pooled),
            *(nn.Conv1d(512, 512, 3), nn.ReLU(), nn.Conv1d(512, 512, 3), nn.Flatten()),
        )
        features = self.convolutions(torch.zeros(1, size, chunk)).shape[1]
        self.top = nn.Sequential(nn.Linear(features, 1024), nn.Linear(1024, classes))

    def forward(self, images: Tensor, gain: Tensor | float = 1.0) -> Tensor:
        """(chunks, characters, 36, 36) bytes to logits. `gain` is 0 at padding and wildcards."""
        codes = self.encoder(images.flatten(0, 1)[:, None] / 255).unflatten(0, images.shape[:2])
        return self.top(self.convolutions((codes * gain).transpose(1, 2)))

    def copy_weights(self, network: Network) -> None:
        ours = [layer for layer in network.modules() if isinstance(layer, _LAYERS)]
        plain = [layer for layer in self.modules() if isinstance(layer, _LAYERS)]
        for source, target in zip(ours, plain, strict=True):
            target.load_state_dict(source.state_dict())
