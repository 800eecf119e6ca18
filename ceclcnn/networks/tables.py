"""A first convolution that works per character, not per position, and the pooling of its maps.

A convolution's output is a sum of one term for each character under its kernel. So each distinct
character is multiplied with the weights once, and every position only adds up table rows.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional


def term_tables(codes: Tensor, layer: nn.Conv1d) -> Tensor:
    """(characters, size) codes to their term at each kernel offset: (characters, k, maps)."""
    maps, _, width = layer.weight.shape
    assert layer.bias is not None
    weight = layer.weight.permute(2, 0, 1).flatten(0, 1)
    bias = functional.pad(layer.bias, (0, (width - 1) * maps))
    return functional.linear(codes, weight, bias).float().view(len(codes), width, maps)


def add_up_terms(tables: Tensor, neighbourhoods: np.ndarray) -> Tensor:
    """The convolution at each (n, k) run of table rows: (n, maps)."""
    _, width, maps = tables.shape
    rows = torch.from_numpy(neighbourhoods * width + np.arange(width)).to(tables.device)
    return functional.embedding_bag(rows, tables.view(-1, maps), mode="sum")


def largest(maps: Tensor) -> Tensor:
    """Each map's largest value over (n, positions, maps): (n, maps)."""
    if not maps.requires_grad:  # max_pool2d has by far the quickest backward pass, amax the forward
        return maps.amax(1)
    pooled = functional.max_pool2d(maps[:, None].permute(0, 3, 1, 2), (1, maps.shape[1]))
    return pooled.permute(0, 2, 3, 1).flatten(1)  # so the gradient arrives channels-last too
