"""Compiled loops that train the encoder's two pooled convolutions on a CPU.

Only one position in four wins a pooling, and ReLU silences about half of the winners. PyTorch's
backward pass multiplies all those zeros, and moves the large first maps through memory five times.
These loops visit the winners alone, and make a glyph's first maps again where they are needed.
Maps are (rows, columns, channels) throughout.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ceclcnn.compiled import compiled, inlined

_CHANNELS = 32
_FIRST_SIDE, _SECOND_SIDE = 16, 7  # after pooling
_KERNEL_ROW = 3 * _CHANNELS
_TILE = 64
_SILENT = 4  # in place of a winner's number, where ReLU lets nothing through


class PooledConvolutions(torch.autograd.Function):
    """Twice convolution, 2×2 max pooling and ReLU: (glyphs, 34, 34) pixels to 32 maps of 7×7."""

    @staticmethod
    def forward(
        ctx: Any, pixels: Tensor, weight1: Tensor, bias1: Tensor, weight2: Tensor, bias2: Tensor
    ) -> Tensor:
        first = torch.cat([weight1.flatten(1).T, bias1[None]]).numpy()
        weight2 = weight2.contiguous(memory_format=torch.channels_last)
        maps = torch.empty(_TILE, _FIRST_SIDE, _FIRST_SIDE, _CHANNELS)
        output = torch.empty(len(pixels), _SECOND_SIDE, _SECOND_SIDE, _CHANNELS)
        places = torch.empty_like(output, dtype=torch.uint8)
        for tile in _tiles(len(pixels)):
            _first_maps(pixels[tile].numpy(), first, maps.numpy())
            second = functional.conv2d(
                maps[: len(pixels[tile])].permute(0, 3, 1, 2), weight2, bias2
            )
            pooled, where = functional.max_pool2d(second, 2, return_indices=True)
            output[tile], places[tile] = pooled.permute(0, 2, 3, 1), where.permute(0, 2, 3, 1)
        ctx.first = first
        ctx.save_for_backward(pixels, weight2, places, output.relu_())
        return output

    @staticmethod
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        pixels, weight2, places, output = (each.detach() for each in ctx.saved_tensors)
        upstream = torch.ops.aten.threshold_backward(upstream, output, 0).contiguous()
        second = weight2.permute(0, 2, 3, 1).flatten(2).numpy()

        def of_tile(tile: slice) -> tuple[np.ndarray, np.ndarray]:
            arrays = (each[tile].numpy() for each in (pixels, places, upstream))
            return _gradients(*arrays, ctx.first, second)

        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            parts = zip(*pool.map(of_tile, _tiles(len(pixels))), strict=True)
        first_gradient, second_gradient = (torch.from_numpy(np.sum(each, axis=0)) for each in parts)
        return (
            None,
            first_gradient[:9].T.reshape(_CHANNELS, 1, 3, 3),
            first_gradient[9],
            second_gradient.unflatten(2, (3, _CHANNELS)).permute(0, 3, 1, 2),
            upstream.view(-1, _CHANNELS).sum(0),
        )


def _tiles(count: int) -> list[slice]:
    return [slice(start, start + _TILE) for start in range(0, count, _TILE)]


@inlined
def _patch(image: np.ndarray, y: int, x: int) -> tuple[np.float32, ...]:
    """The 4×4 pixels under one pooled position. As a tuple they stay out of the inner loops."""
    a, b, c, d = image[2 * y], image[2 * y + 1], image[2 * y + 2], image[2 * y + 3]
    x *= 2
    return (
        a[x], a[x + 1], a[x + 2], a[x + 3], b[x], b[x + 1], b[x + 2], b[x + 3],
        c[x], c[x + 1], c[x + 2], c[x + 3], d[x], d[x + 1], d[x + 2], d[x + 3],
    )  # fmt: skip


@compiled
def _first_layer(image: np.ndarray, first: np.ndarray, maps: np.ndarray, won: np.ndarray) -> None:
    """Fill in one glyph's pooled `maps`, and which of each four positions `won`.

    `first` has a row for each of the nine taps, and then the bias.
    """
    for y in range(_FIRST_SIDE):
        for x in range(_FIRST_SIDE):
            patch = _patch(image, y, x)
            for channel in range(_CHANNELS):
                best, winner = np.float32(0), np.int32(_SILENT)
                for rival in range(4):
                    value = first[9, channel]
                    for tap in range(9):
                        value += first[tap, channel] * patch[_pixel(rival, tap)]
                    if value > best:
                        best, winner = value, np.int32(rival)
                maps[y, x, channel], won[y, x, channel] = best, winner


@inlined
def _pixel(rival: int, tap: int) -> int:
    return 4 * (rival // 2 + tap // 3) + rival % 2 + tap % 3


@compiled
def _first_maps(pixels: np.ndarray, first: np.ndarray, maps: np.ndarray) -> None:
    won = np.empty(maps.shape[1:], np.int32)
    for glyph in range(len(pixels)):
        _first_layer(pixels[glyph], first, maps[glyph], won)


@compiled
def _gradients(
    pixels: np.ndarray,
    places: np.ndarray,
    upstream: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of `first` and `second`, summed over the glyphs."""
    first_gradient, second_gradient = np.zeros_like(first), np.zeros_like(second)
    shape = _FIRST_SIDE, _FIRST_SIDE, _CHANNELS
    maps, maps_gradient = np.empty(shape, np.float32), np.empty(shape, np.float32)
    won = np.empty(shape, np.int32)
    for glyph in range(len(pixels)):
        _first_layer(pixels[glyph], first, maps, won)
        maps_gradient[:] = 0
        _second_backward(
            maps.reshape(-1),
            second,
            places[glyph],
            upstream[glyph],
            maps_gradient.reshape(-1),
            second_gradient,
        )
        _first_backward(pixels[glyph], won, maps_gradient, first_gradient)
    return first_gradient, second_gradient


@compiled
def _second_backward(
    maps: np.ndarray,
    second: np.ndarray,
    places: np.ndarray,
    upstream: np.ndarray,
    maps_gradient: np.ndarray,
    second_gradient: np.ndarray,
) -> None:
    """`maps` is flat, so that a kernel row's three taps of all channels are one run of it."""
    for y in range(_SECOND_SIDE):
        for channel in range(_CHANNELS):
            for x in range(_SECOND_SIDE):
                gradient = upstream[y, x, channel]
                if gradient == 0:
                    continue
                top, left = divmod(places[y, x, channel], 2 * _SECOND_SIDE)
                for row in range(3):
                    # Unsigned, or the test for a negative index would stop vectorisation.
                    start = np.uint64(((top + row) * _FIRST_SIDE + left) * _CHANNELS)
                    for i in range(_KERNEL_ROW):
                        maps_gradient[start + np.uint64(i)] += gradient * second[channel, row, i]
                        second_gradient[channel, row, i] += gradient * maps[start + np.uint64(i)]


@compiled
def _first_backward(
    image: np.ndarray, won: np.ndarray, maps_gradient: np.ndarray, first_gradient: np.ndarray
) -> None:
    sums = np.zeros((10, _CHANNELS), np.float32)
    for y in range(_FIRST_SIDE):
        for x in range(_FIRST_SIDE):
            patch = _patch(image, y, x)
            for channel in range(_CHANNELS):
                gradient, winner, none = (
                    maps_gradient[y, x, channel],
                    won[y, x, channel],
                    np.float32(0),
                )
                for tap in range(9):
                    total = sums[tap, channel]
                    for rival in range(4):
                        total += (gradient if winner == rival else none) * patch[_pixel(rival, tap)]
                    sums[tap, channel] = total
                sums[9, channel] += none if winner == _SILENT else gradient
    first_gradient += sums
