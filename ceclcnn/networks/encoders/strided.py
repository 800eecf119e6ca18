"""The encoder of ceclcnn-plus: the paper's three convolutions, striding where those pool.

That is a quarter of the work. Normalisation lets it learn at a high rate, and centred codes keep
a wildcard's zeros neutral.
"""

from torch import Tensor, nn

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.encoders.encoder import Encoder, pixels_of


class StridedEncoder(Encoder):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.layers = nn.Sequential(
            nn.Conv2d(1, 16, 6, stride=2, bias=False),
            nn.BatchNorm2d(16),
            nn.ReLU(),
            nn.Conv2d(16, 32, 4, stride=2, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(),
            nn.Conv2d(32, 32, 3, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(800, architecture.code_size),
            nn.LayerNorm(architecture.code_size),
        )

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(pixels_of(images))
