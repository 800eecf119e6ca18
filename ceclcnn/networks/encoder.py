"""Character encoders: a 36×36 glyph in, a code of 128 numbers out."""

import torch
from torch import Tensor, nn

CODE_SIZE = 128


class CharacterEncoder(nn.Module):
    """Table 1 of the paper, arranged for speed with the same result.

    Pooling comes before ReLU, which then has a quarter of the work, and the last two rows and
    columns of the image, which the second pooling would discard, are left out from the start.
    """

    def __init__(self, code_size: int = CODE_SIZE) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv2d(1, 32, 3),
            nn.MaxPool2d(2),
            nn.ReLU(),
            nn.Conv2d(32, 32, 3),
            nn.MaxPool2d(2),
            nn.ReLU(),
            nn.Conv2d(32, 32, 3),
            nn.ReLU(),
        )
        self.dense = nn.Sequential(
            nn.Linear(800, CODE_SIZE), nn.ReLU(), nn.Linear(CODE_SIZE, code_size), nn.ReLU()
        )

    def forward(self, images: Tensor, *, tile: int = 64) -> Tensor:
        """(glyphs, 36, 36) bytes to (glyphs, code size)."""
        pixels = _pixels(images[:, :34, :34])
        if not pixels.is_cpu:
            return self.dense(self.convolutions(pixels).flatten(1))
        if not torch.is_grad_enabled():  # tiles keep the large first maps in the cache
            maps = torch.cat([self.convolutions(part).flatten(1) for part in pixels.split(tile)])
            return self.dense(maps)
        # Imported here, so that predicting never waits for the compiler.
        from ceclcnn.networks.kernels import PooledConvolutions

        pooled, rest = self.convolutions[:6], self.convolutions[6:]
        maps = PooledConvolutions.apply(pixels[:, 0], *pooled.parameters())
        return self.dense(rest(maps.permute(0, 3, 1, 2)).flatten(1))


class StridedEncoder(nn.Module):
    """The encoder of ceclcnn-plus: the paper's three convolutions, striding where those pool.

    That is a quarter of the work. Normalisation lets it learn at a high rate, and centred codes
    keep a wildcard's zeros neutral.
    """

    def __init__(self) -> None:
        super().__init__()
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
            nn.Linear(800, CODE_SIZE),
            nn.LayerNorm(CODE_SIZE),
        )

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(_pixels(images))


def _pixels(images: Tensor) -> Tensor:
    # Going through a last axis of one channel gives the channels-last layout, the fast one.
    return (images[..., None] / 255).permute(0, 3, 1, 2)
