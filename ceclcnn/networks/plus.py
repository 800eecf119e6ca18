"""The network of ceclcnn-plus for prediction on a CPU, in compiled loops and without PyTorch.

It computes what `StridedEncoder` and `PooledHead` do in evaluation mode. Every sum is taken in
one order, so a text's scores are the same to the last bit in any batch and on any thread.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ceclcnn.character_table import Arrays, CharacterTable
from ceclcnn.compiled import compiled, in_parallel, step
from ceclcnn.linear import ROWS_A_PASS, linear, multiply
from ceclcnn.networks.architecture import Architecture
from ceclcnn.ngrams.lanes import prefetch
from ceclcnn.spans import Spans, mean_by_owner

_EPSILON = np.float32(1e-5)  # PyTorch's, in both kinds of normalisation
_GLYPHS_A_PASS = 256
_MAPS_FETCHED = 64


class PlusNetwork:
    def __init__(self, architecture: Architecture, weights: dict[str, np.ndarray]) -> None:
        self._weights = {name: np.asarray(each, np.float32, "C") for name, each in weights.items()}
        self._chunk, self._output = architecture.chunk, self._layer("head.output")
        first, bias = self._layer("head.first")
        maps, code_size, width = first.shape
        # As in `term_tables`: a character's term at each of the kernel's three offsets.
        self._first = first.transpose(2, 0, 1).reshape(-1, code_size), np.pad(bias, (0, 2 * maps))
        shapes = width, *(each.shape for each in self._output)
        if shapes != (3, (architecture.classes, 2 * maps), (architecture.classes,)):
            raise ValueError("the head's weights do not fit together")
        edge = self._terms_of(self._weights["head.edge"])
        self._terms = CharacterTable(np.empty(0, int), edge, expected=architecture.characters)

    @staticmethod
    def computes(architecture: Architecture) -> bool:
        return (architecture.encoder, architecture.head) == ("strided", "pooled")

    def encode(self, images: np.ndarray) -> np.ndarray:
        """(glyphs, 36, 36) bytes to (glyphs, code size)."""
        parts = np.split(images, range(_GLYPHS_A_PASS, len(images), _GLYPHS_A_PASS))
        return np.concatenate(list(map(self._encode, parts)))

    def scores(self, texts: Spans, codes_of: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """(texts, classes). `codes_of` is asked about each character once."""
        texts = texts.packed()
        rows, (terms,) = self._terms.look_up(
            texts.symbols, lambda new: self._terms_of(codes_of(new))
        )
        pieces, owners = Spans(rows, texts.starts, texts.lengths).pieces(self._chunk)
        logits = in_parallel(partial(self._logits, terms), pieces)
        return mean_by_owner(np.concatenate(logits), owners)

    def _logits(self, terms: np.ndarray, pieces: Spans) -> np.ndarray:
        weight, bias = self._output
        logits = np.empty((len(pieces), len(bias)), dtype=np.float32)
        pooled = np.empty((ROWS_A_PASS, weight.shape[1]), dtype=np.float32)
        _read(pieces.arrays(), terms, weight, bias, pooled, logits)
        return logits

    def _terms_of(self, codes: np.ndarray) -> Arrays:
        return [linear(codes, *self._first).reshape(len(codes), 3, -1)]

    def _encode(self, images: np.ndarray) -> np.ndarray:
        maps = images[..., None] / np.float32(255)
        for number, stride in (0, 2), (3, 2), (6, 1):
            kernel = self._weights[f"encoder.layers.{number}.weight"]
            scale, shift, mean, variance = (
                self._weights[f"encoder.layers.{number + 1}.{name}"]
                for name in ("weight", "bias", "running_mean", "running_var")
            )
            patches = sliding_window_view(maps, kernel.shape[2:], axis=(1, 2))[
                :, ::stride, ::stride
            ]
            sums = linear(
                patches.reshape(-1, kernel[0].size), kernel.reshape(len(kernel), -1), -mean
            )
            maps = np.maximum(0, sums * (scale / np.sqrt(variance + _EPSILON)) + shift)
            maps = maps.reshape(*patches.shape[:3], -1)
        flat = maps.transpose(0, 3, 1, 2).reshape(len(maps), -1)
        codes = linear(flat, *self._layer("encoder.layers.10"))
        codes -= codes.mean(axis=1, keepdims=True)
        scale, shift = self._layer("encoder.layers.11")
        return codes / np.sqrt(codes.var(axis=1, keepdims=True) + _EPSILON) * scale + shift

    def _layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


@compiled
def _read(
    texts: tuple[np.ndarray, ...],
    terms: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray,
    pooled: np.ndarray,
    logits: np.ndarray,
) -> None:
    rows, starts, lengths = texts
    for first in range(0, len(starts), len(pooled)):
        stop = min(first + len(pooled), len(starts))
        for text in range(first, stop):
            _pool(rows, starts[text], lengths[text], terms, pooled[text - first])
        multiply(pooled, weight, bias, logits[first:stop])


@step
def _pool(rows: np.ndarray, start: int, length: int, terms: np.ndarray, pooled: np.ndarray) -> None:
    """The maps' maxima over a text, and then their means.

    Positions go two at a time, which halves the stores, and keeps the compiler from masking them.
    """
    maps, positions = terms.shape[2], max(length, 1)  # an empty text is one position, all edge
    maxima, means, zero = pooled[:maps], pooled[maps:], np.float32(0)
    for k in range(maps):
        maxima[k] = means[k] = zero
    for one in range(0, positions, 2):
        two = min(one + 1, positions - 1)
        share = np.float32(1 / positions / (2 - two + one))  # a last odd position is both
        a, b, c = _around(rows, start, length, one)
        d, e, f = _around(rows, start, length, two)
        for ahead in range(start + one + 3, min(start + one + 5, len(rows))):
            for offset in range(3):  # the processor takes some lines to see where a row goes on
                for k in range(0, _MAPS_FETCHED, 16):
                    prefetch(terms[rows[ahead], offset], k)
        for k in range(maps):
            x = terms[a, 0, k] + terms[b, 1, k] + terms[c, 2, k]
            y = terms[d, 0, k] + terms[e, 1, k] + terms[f, 2, k]
            x, y = x if x > 0 else zero, y if y > 0 else zero
            largest = x if x > maxima[k] else maxima[k]
            maxima[k] = y if y > largest else largest
            means[k] += share * (x + y)


@step
def _around(rows: np.ndarray, start: int, length: int, position: int) -> tuple[int, int, int]:
    """Beyond a text's ends stands the edge, whose row is 0."""
    before = rows[start + position - 1] if position > 0 else 0
    here = rows[start + position] if position < length else 0
    return before, here, rows[start + position + 1] if position + 1 < length else 0
