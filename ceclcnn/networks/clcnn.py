"""The paper's character-level CNN (Table 2), and its sliding window as one dilated pass."""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.encoder import CODE_SIZE
from ceclcnn.networks.head import BLANK, Head, add_up_terms
from ceclcnn.spans import Spans, count_up

MAPS = 512
SHORTEST_STRIDED_CHUNK = 45
_WINDOWS_A_PASS = 2048
_CHUNKS_A_PASS = 256


class ClcnnHead(Head):
    """Four convolutions of width 3, with strides 3, 3, 1, 1, and two linear layers.

    A chunk too short for those strides gets stride 1 throughout. No ReLU follows the third
    convolution's, so the last three layers are multiplied into one small matrix before they meet
    the data. Their weights stay apart, and get the gradients that they would get one by one.
    """

    def __init__(self, *, classes: int, chunk: int) -> None:
        super().__init__()
        self.chunk = chunk
        self.stride = 3 if chunk >= SHORTEST_STRIDED_CHUNK else 1
        self.first = nn.Conv1d(CODE_SIZE, MAPS, 3, self.stride)
        self.second = nn.Conv1d(MAPS, MAPS, 3, self.stride)
        self.third = nn.Conv1d(MAPS, MAPS, 3)
        self.fourth = nn.Conv1d(MAPS, MAPS, 3)
        positions = chunk // 9 - 4 if self.stride == 3 else chunk - 8
        self.hidden = nn.Linear(MAPS * positions, 1024)
        self.output = nn.Linear(1024, classes)

    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        return self._chunk_logits(tables, chunks, *self._folded_top())

    def read(self, tables: Tensor, texts: Spans) -> Tensor:
        """The log of the mean probability over every window, at stride 1 (section 3.1)."""
        weight, bias = self._folded_top()
        scores = tables.new_zeros(len(texts), len(bias))
        short = np.flatnonzero(texts.lengths <= self.chunk)
        for start in range(0, len(short), _CHUNKS_A_PASS):
            part = short[start : start + _CHUNKS_A_PASS]
            scores[part] = self._chunk_logits(tables, texts[part], weight, bias).log_softmax(1)
        if len(long := np.flatnonzero(texts.lengths > self.chunk)):
            scores[long] = self._slide(tables, texts[long], weight, bias).log().float()
        return scores

    def _chunk_logits(self, tables: Tensor, chunks: Spans, weight: Tensor, bias: Tensor) -> Tensor:
        """Most of a short title's chunk is padding, whose maps are the same wherever it stands.

        So each layer has one row for every position that sees text, and row 0 for all the rest.
        """
        rows = chunks.padded(self.chunk)
        sees_text = np.arange(self.chunk) < chunks.lengths[:, None]
        maps = tables
        for layer in (self.first, self.second, self.third):
            triples = sliding_window_view(rows, 3, axis=1)[:, :: layer.stride[0]]
            sees_text = sees_text[:, : -2 : layer.stride[0]]
            needed = np.pad(triples[sees_text], ((1, 0), (0, 0)), constant_values=BLANK)
            if layer is self.first:
                maps = add_up_terms(tables, needed).relu_()
            else:
                maps = _convolve(_take(maps, needed), layer).relu_()
            rows = np.cumsum(sees_text).reshape(sees_text.shape) * sees_text
        return functional.linear(_take(maps, rows), weight.flatten(1), bias).float()

    def _slide(self, tables: Tensor, texts: Spans, weight: Tensor, bias: Tensor) -> Tensor:
        """Mean window probabilities. The texts run end to end; windows across two are ignored."""
        rows, counts = texts.flat(), texts.lengths - self.chunk + 1
        owners = np.repeat(np.arange(len(texts)), counts)
        starts = (np.cumsum(texts.lengths) - texts.lengths)[owners] + count_up(counts)
        # Doubles, because a sum over millions of windows would stall in single precision.
        sums = tables.new_zeros(len(texts), len(bias), dtype=torch.float64)
        for first in range(0, starts[-1] + 1, _WINDOWS_A_PASS):
            inside = slice(*np.searchsorted(starts, [first, first + _WINDOWS_A_PASS]))
            stretch = rows[first : first + _WINDOWS_A_PASS + self.chunk - 1]
            logits = self._window_logits(tables, stretch, weight, bias)[starts[inside] - first]
            of_text = torch.from_numpy(owners[inside]).to(sums.device)
            sums.index_add_(0, of_text, logits.double().softmax(1))
        return (sums / torch.from_numpy(counts).to(sums.device)[:, None]).clamp_min(1e-300)

    def _window_logits(
        self, tables: Tensor, rows: np.ndarray, weight: Tensor, bias: Tensor
    ) -> Tensor:
        """Logits of the window at every start: each stride becomes the next layers' dilation."""
        spacing, count = self.stride**2, len(rows) - self.chunk + 1
        maps = add_up_terms(tables, sliding_window_view(rows.astype(np.int64), 3)).relu_()
        for layer, dilation in ((self.second, self.stride), (self.third, spacing)):
            taps = [maps[tap * dilation :][: len(maps) - 2 * dilation] for tap in range(3)]
            maps = _convolve(torch.cat(taps, dim=1), layer).relu_()
        logits = bias
        for position, part in enumerate(weight.unbind(1)):
            logits = torch.addmm(logits, maps[position * spacing :][:count], part.T)
        return logits

    def _folded_top(self) -> tuple[Tensor, Tensor]:
        """The last three layers as a (classes, positions, maps) weight and a bias."""
        assert self.fourth.bias is not None
        over_maps = (self.output.weight @ self.hidden.weight).unflatten(1, (MAPS, -1))
        weight = functional.conv_transpose1d(over_maps, self.fourth.weight).transpose(1, 2)
        return weight, self.output(self.hidden.bias) + over_maps.sum(2) @ self.fourth.bias


def _take(maps: Tensor, rows: np.ndarray) -> Tensor:
    """The maps of each (n, k) run of rows side by side: (n, k × maps)."""
    return maps.index_select(0, torch.from_numpy(rows.ravel()).to(maps.device)).view(len(rows), -1)


def _convolve(triples: Tensor, layer: nn.Conv1d) -> Tensor:
    """`layer` as one matrix product, which CPUs do faster than a convolution."""
    return functional.linear(triples, layer.weight.transpose(1, 2).flatten(1), layer.bias)
