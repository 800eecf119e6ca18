"""Starting weights for the papers' networks, for which the papers give no rule.

Under PyTorch's default the signal shrinks at each of eleven layers and all glyphs get nearly the
same code, so training idles for hundreds of steps. Here the layers that a ReLU follows get He's
weights, and the encoder's are then centred and scaled on real glyphs (Mishkin and Matas).
"""

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.networks.autoencoder import learn_to_redraw
from ceclcnn.networks.clcnn import ClcnnHead
from ceclcnn.networks.encoder import CharacterEncoder
from ceclcnn.networks.network import FrozenNetwork, Network

_SAMPLE_GLYPHS = 256
_TABLE_SPREAD = 0.1


def initialise(network: Network, images: np.ndarray) -> None:
    """`images` are the glyphs of the training characters."""
    encoder, head = network.encoder, network.head
    if isinstance(encoder, nn.Embedding):
        nn.init.normal_(encoder.weight, std=_TABLE_SPREAD)
    if isinstance(encoder, CharacterEncoder):
        layers = [each for each in encoder.modules() if isinstance(each, nn.Conv2d | nn.Linear)]
        _give_hes_weights(*layers)
        _standardise_on(images, encoder, layers)
        if isinstance(network, FrozenNetwork):
            learn_to_redraw(encoder, images)
            _standardise_on(images, encoder, layers[-1:])
            network.freeze(images)
    if isinstance(head, ClcnnHead):
        _give_hes_weights(head.first, head.second, head.third)
        if head.stride > 1:
            _start_as_an_average(head)


def _give_hes_weights(*layers: nn.Conv1d | nn.Conv2d | nn.Linear) -> None:
    for layer in layers:
        assert layer.bias is not None
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.bias)


@torch.no_grad()
def _standardise_on(
    images: np.ndarray, encoder: CharacterEncoder, layers: list[nn.Conv2d | nn.Linear]
) -> None:
    sample = torch.tensor(images[:: max(1, len(images) // _SAMPLE_GLYPHS)])
    hooks = [layer.register_forward_hook(_standardise) for layer in layers]
    encoder(sample, tile=len(sample))
    for hook in hooks:
        hook.remove()


@torch.no_grad()
def _start_as_an_average(head: ClcnnHead) -> None:
    """Make every layer treat its positions nearly alike at first; training then tells them apart.

    A random chunk of a long document says the same wherever a word stands in it. With unrelated
    weights for each position, the gradients from 128 characters mostly cancel.
    """
    for layer in (head.first, head.second, head.third):
        common = layer.weight[:, :, :1] - layer.weight[:, :, :1].mean(1, keepdim=True)
        layer.weight.copy_(0.7 * common + 0.4 * layer.weight.std() * torch.randn_like(layer.weight))
    head.fourth.weight.copy_(head.fourth.weight[:, :, :1] / 3**0.5)
    by_position = head.hidden.weight.unflatten(1, (head.fourth.out_channels, -1))
    by_position.copy_(by_position[:, :, :1].clone())


def _standardise(layer: nn.Conv2d | nn.Linear, _: object, output: Tensor) -> Tensor:
    assert layer.bias is not None
    mean = output.mean([axis for axis in range(output.ndim) if axis != 1], keepdim=True)
    spread = (output - mean).std().clamp_min(0.01)
    layer.weight.div_(spread)
    layer.bias.sub_(mean.flatten()).div_(spread)
    return (output - mean) / spread
