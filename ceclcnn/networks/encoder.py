"""Character encoders: a 36×36 glyph in, a 128-dimensional code out."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

CODE_SIZE = 128


class CharacterEncoder(nn.Module):
    """Table 1 of the paper, arranged for speed with the same result.

    Pooling comes before ReLU, which then has a quarter of the work, and the last two rows and
    columns of the image, which the second pooling would discard, are left out from the start.
    """

    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv2d(1, 32, 3),
            LeanMaxPool(),
            nn.ReLU(),
            nn.Conv2d(32, 32, 3),
            LeanMaxPool(),
            nn.ReLU(),
            nn.Conv2d(32, 32, 3),
            nn.ReLU(),
        )
        self.dense = nn.Sequential(
            nn.Linear(800, CODE_SIZE), nn.ReLU(), nn.Linear(CODE_SIZE, CODE_SIZE), nn.ReLU()
        )

    def forward(self, images: Tensor, *, tile: int = 64) -> Tensor:
        """(glyphs, 36, 36) bytes to (glyphs, 128)."""
        pixels = _pixels(images[:, :34, :34])
        # On a CPU, tiles keep the large first maps in the cache.
        tiles = pixels.split(tile) if pixels.is_cpu else [pixels]
        return self.dense(torch.cat([self.convolutions(part).flatten(1) for part in tiles]))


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


class LeanMaxPool(nn.Module):
    """2×2 max pooling that keeps only the winners' places for the backward pass.

    PyTorch's keeps its whole input and 64-bit places: two thirds of a training step's memory.
    """

    def forward(self, maps: Tensor) -> Tensor:
        return _LeanMaxPool.apply(maps)


class _LeanMaxPool(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, maps: Tensor) -> Tensor:
        pooled, places = functional.max_pool2d(maps, 2, return_indices=True)
        ctx.layout = maps.shape, maps.stride()
        ctx.save_for_backward(places.short())
        return pooled

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        like_input, places = gradient.new_empty_strided(*ctx.layout), ctx.saved_tensors[0].long()
        return torch.ops.aten.max_pool2d_with_indices_backward(
            gradient, like_input, [2, 2], [2, 2], [0, 0], [1, 1], False, places
        )
