import numpy as np
import pytest
import torch

from ceclcnn.glyphs.fonts import draw_glyphs
from ceclcnn.networks.encoders.kernels import PooledConvolutions

# Blank and solid patches tie in the pooling; 70 glyphs leave a part-filled tile.
GLYPHS = draw_glyphs([*map(ord, " ■一"), *range(0x4E01, 0x4E01 + 67)], [])[0]
NOISE = np.random.default_rng(0).integers(0, 256, (1, 36, 36), dtype=np.uint8)


def results(encoder, compute, images):
    torch.manual_seed(0)
    layers = encoder.convolutions[:6]
    maps = compute(layers, torch.tensor(images[:, :34, :34]) / 255)
    return maps, *torch.autograd.grad(maps, list(layers.parameters()), torch.randn(maps.shape))


def compiled(layers, pixels):
    return PooledConvolutions.apply(pixels, *layers.parameters())


@pytest.mark.parametrize("images", [GLYPHS, NOISE], ids=["glyphs", "noise"])
def test_maps_and_gradients_are_pytorchs(images, network_of):
    torch.manual_seed(0)
    encoder = network_of("ceclcnn", chunk=12).encoder
    plain = results(
        encoder, lambda layers, pixels: layers(pixels[:, None]).permute(0, 2, 3, 1), images
    )
    for fast, slow in zip(results(encoder, compiled, images), plain, strict=True):
        assert (fast - slow).norm() < 1e-3 * slow.norm()
