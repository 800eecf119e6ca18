"""Each model's pair of encoder and head, and its starting weights."""

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.networks.clcnn import ClcnnHead
from ceclcnn.networks.encoder import CharacterEncoder, StridedEncoder
from ceclcnn.networks.network import Network
from ceclcnn.networks.pooled import PooledHead

_SAMPLE_GLYPHS = 256


def build_network(model: str, *, classes: int, chunk: int) -> Network:
    if model == "ceclcnn-plus":
        return Network(StridedEncoder(), PooledHead(classes=classes, chunk=chunk))
    return Network(CharacterEncoder(), ClcnnHead(classes=classes, chunk=chunk))


@torch.no_grad()
def initialise(network: Network, images: np.ndarray) -> None:
    """Start the paper's network, for which the paper gives no rule, where it learns at once.

    Under PyTorch's default the signal shrinks at each of eleven layers and all glyphs get nearly
    the same code, so training idles for hundreds of steps. Here the layers that a ReLU follows get
    He's weights, and the encoder's are then centred and scaled on real glyphs (Mishkin and Matas).
    """
    head = network.head
    if not isinstance(head, ClcnnHead):
        return
    encoder = [m for m in network.encoder.modules() if isinstance(m, nn.Conv2d | nn.Linear)]
    for layer in (*encoder, head.first, head.second, head.third):
        assert layer.bias is not None
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.bias)
    sample = torch.tensor(images[:: max(1, len(images) // _SAMPLE_GLYPHS)])
    hooks = [layer.register_forward_hook(_standardise) for layer in encoder]
    network.encoder(sample, tile=len(sample))
    for hook in hooks:
        hook.remove()
    if head.stride > 1:
        _start_as_an_average(head)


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
    layer.bias.copy_(-mean.flatten() / spread)
    return (output - mean) / spread
