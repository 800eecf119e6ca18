"""The paper's character encoder (Table 1)."""

import torch
from torch import Tensor, nn

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.encoders.encoder import Encoder, pixels_of
from ceclcnn.networks.encoders.kernels import PooledConvolutions
from ceclcnn.networks.initialisation import initialise_for_relu

HIDDEN_UNITS = 128
_SAMPLE_GLYPHS = 256


class PaperEncoder(Encoder):
    """Arranged for speed, with the paper's result.

    Pooling comes before ReLU, which then has a quarter of the work, and the last two rows and
    columns of the image, which the second pooling would discard, are left out from the start.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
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
            nn.Linear(800, HIDDEN_UNITS),
            nn.ReLU(),
            nn.Linear(HIDDEN_UNITS, architecture.code_size),
            nn.ReLU(),
        )

    def forward(self, images: Tensor, *, tile: int = 64) -> Tensor:
        pixels = pixels_of(images[:, :34, :34])
        if not pixels.is_cpu:
            return self.dense(self.convolutions(pixels).flatten(1))
        if not torch.is_grad_enabled():  # tiles keep the large first maps in the cache
            maps = torch.cat([self.convolutions(part).flatten(1) for part in pixels.split(tile)])
            return self.dense(maps)
        pooled, rest = self.convolutions[:6], self.convolutions[6:]
        maps = PooledConvolutions.apply(pixels[:, 0], *pooled.parameters())
        return self.dense(rest(maps.permute(0, 3, 1, 2)).flatten(1))

    def initialise(self, images: Tensor) -> None:
        """He's weights, then centred and scaled on real glyphs (Mishkin and Matas)."""
        layers = [each for each in self.modules() if isinstance(each, nn.Conv2d | nn.Linear)]
        initialise_for_relu(*layers)
        self._standardise_on(images, *layers)

    @torch.no_grad()
    def _standardise_on(self, images: Tensor, *layers: nn.Module) -> None:
        sample = images[:: max(1, len(images) // _SAMPLE_GLYPHS)]
        hooks = [layer.register_forward_hook(_standardise) for layer in layers]
        self(sample, tile=len(sample))
        for hook in hooks:
            hook.remove()


def _standardise(layer: nn.Conv2d | nn.Linear, _: object, output: Tensor) -> Tensor:
    assert layer.bias is not None
    mean = output.mean([axis for axis in range(output.ndim) if axis != 1], keepdim=True)
    spread = (output - mean).std().clamp_min(0.01)
    layer.weight.div_(spread)
    layer.bias.sub_(mean.flatten()).div_(spread)
    return (output - mean) / spread
