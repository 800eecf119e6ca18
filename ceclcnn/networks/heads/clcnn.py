"""The paper's character-level CNN (Table 2), and its sliding window as one dilated pass."""

from functools import reduce

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.heads.head import BLANK, Head
from ceclcnn.networks.initialisation import initialise_for_relu
from ceclcnn.networks.runtime import has_bfloat16
from ceclcnn.networks.tables import add_up_terms, largest, term_tables
from ceclcnn.spans import Spans, count_up
from ceclcnn.windows import LONGEST_TITLE

_WINDOWS_A_PASS = {"cpu": 2048, "cuda": 262_144}
_CHUNKS_A_PASS = 256
# The rounding errors of bfloat16 cancel in a mean over this many windows.
_FEWEST_ROUNDED_WINDOWS = 512


class ClcnnHead(Head):
    """Four convolutions of width 3, with strides 3, 3, 1, 1, and two linear layers.

    A chunk too short for the strides gets stride 1 throughout. No ReLU follows the third
    convolution's, so the last three layers are multiplied into one small matrix before they meet
    the data. Their weights stay apart, and get the gradients that they would get one by one.
    """

    pools = False
    """Whether max pooling by 3 takes the strides' place."""
    shortest_strided_chunk = LONGEST_TITLE + 1

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.several_labels = architecture.several_labels
        self.float32_only = architecture.float32_only
        self.stride = 3 if self.chunk >= self.shortest_strided_chunk else 1
        self.pool = self.stride if self.pools else 1
        self.first = nn.Conv1d(architecture.code_size, self.maps, 3)
        self.second = nn.Conv1d(self.maps, self.maps, 3)
        self.third = nn.Conv1d(self.maps, self.maps, 3)
        self.fourth = nn.Conv1d(self.maps, self.maps, 3)
        positions = self.chunk
        for _ in (self.first, self.second):
            positions = (positions - 2 - self.pool) // self.stride + 1
        self.hidden = nn.Linear(self.maps * (positions - 4), 1024)
        self.output = nn.Linear(1024, architecture.classes)

    def initialise(self) -> None:
        initialise_for_relu(self.first, self.second, self.third)
        if self.stride > 1:
            self._start_as_an_average()

    def tables(self, codes: Tensor) -> Tensor:
        return term_tables(codes, self.first)

    def pieces(self, texts: Spans) -> tuple[Spans, np.ndarray]:
        """The window slides over a text of any length."""
        return texts, np.arange(len(texts))

    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        return self._chunk_logits(tables, chunks, *self._folded_top())

    def read(self, tables: Tensor, texts: Spans) -> Tensor:
        """The log of the mean probability over every window, at stride 1 (section 3.1).

        With several labels it is the log-odds of each one's mean.
        """
        weight, bias = self._folded_top()
        scores = tables.new_zeros(len(texts), len(bias))
        short = np.flatnonzero(texts.lengths <= self.chunk)
        for start in range(0, len(short), _CHUNKS_A_PASS):
            part = short[start : start + _CHUNKS_A_PASS]
            scores[part] = self._chunk_logits(tables, texts[part], weight, bias)
        scores = scores if self.several_labels else scores.log_softmax(1)
        windows = texts.lengths - self.chunk + 1
        quick = not (self.float32_only or torch.is_grad_enabled()) and has_bfloat16(tables.device)
        rounded = (windows >= _FEWEST_ROUNDED_WINDOWS) & quick
        for chosen, dtype in (rounded, torch.bfloat16), (~rounded, torch.float32):
            if len(long := np.flatnonzero(chosen & (windows > 1))):
                means = self._slide(tables, texts[long], weight, bias, dtype)
                logits = means.logit(1e-15) if self.several_labels else means.log()
                scores = scores.index_put(
                    (torch.tensor(long, device=scores.device),), logits.float()
                )
        return scores

    @torch.no_grad()
    def _start_as_an_average(self) -> None:
        """Make every layer treat its positions nearly alike; training then tells them apart.

        A random chunk of a long document says the same wherever a word stands in it. With
        unrelated weights for each position, the gradients from 128 characters mostly cancel.
        """
        for weight in (self.first.weight, self.second.weight, self.third.weight):
            common = weight[:, :, :1] - weight[:, :, :1].mean(1, keepdim=True)
            weight.copy_(0.7 * common + 0.4 * weight.std() * torch.randn_like(weight))
        self.fourth.weight.copy_(self.fourth.weight[:, :, :1] / 3**0.5)
        by_position = self.hidden.weight.unflatten(1, (self.maps, -1))
        by_position.copy_(by_position[:, :, :1].clone())

    def _chunk_logits(self, tables: Tensor, chunks: Spans, weight: Tensor, bias: Tensor) -> Tensor:
        """Most of a short title's chunk is padding, whose maps are the same wherever it stands.

        So each layer has one row for every position that sees text, and row 0 for all the rest.
        """
        rows = chunks.padded(self.chunk)
        sees_text = np.arange(self.chunk) < chunks.lengths[:, None]
        maps = tables
        for layer in (self.first, self.second, self.third):
            stride, pool = (1, 1) if layer is self.third else (self.stride, self.pool)
            runs = sliding_window_view(rows, 2 + pool, axis=1)[:, ::stride]
            sees_text = sees_text[:, : -1 - pool : stride]
            needed = np.pad(runs[sees_text], ((1, 0), (0, 0)), constant_values=BLANK)
            triples = sliding_window_view(needed, 3, axis=1).reshape(-1, 3).copy()
            if layer is self.first:
                maps = add_up_terms(tables, triples)
            else:
                maps = _convolve(_take(maps, triples), layer)
            maps = largest(maps.view(-1, pool, self.maps)).relu() if pool > 1 else maps.relu_()
            rows = np.cumsum(sees_text).reshape(sees_text.shape) * sees_text
        return functional.linear(_take(maps, rows), weight.flatten(1), bias).float()

    def _slide(
        self, tables: Tensor, texts: Spans, weight: Tensor, bias: Tensor, dtype: torch.dtype
    ) -> Tensor:
        """Mean window probabilities. The texts run end to end; windows across two are ignored."""
        rows, counts = texts.flat(), texts.lengths - self.chunk + 1
        owners = np.repeat(np.arange(len(texts)), counts)
        starts = (np.cumsum(texts.lengths) - texts.lengths)[owners] + count_up(counts)
        # Doubles, because a sum over millions of windows would stall in single precision.
        sums = tables.new_zeros(len(texts), len(bias), dtype=torch.float64)
        step = _WINDOWS_A_PASS[tables.device.type]
        for first in range(0, starts[-1] + 1, step):
            inside = slice(*np.searchsorted(starts, [first, first + step]))
            stretch = rows[first : first + step + self.chunk - 1]
            logits = self._window_logits(tables, stretch, weight, bias, dtype)
            of_text = torch.from_numpy(owners[inside]).to(sums.device)
            logits = logits[starts[inside] - first].double()
            sums.index_add_(
                0, of_text, logits.sigmoid() if self.several_labels else logits.softmax(1)
            )
        return (sums / torch.from_numpy(counts).to(sums.device)[:, None]).clamp_min(1e-300)

    def _window_logits(
        self, tables: Tensor, rows: np.ndarray, weight: Tensor, bias: Tensor, dtype: torch.dtype
    ) -> Tensor:
        """Logits of the window at every start: each stride becomes the next layers' dilation."""
        spacing, count = self.stride**2, len(rows) - self.chunk + 1
        maps = add_up_terms(tables, sliding_window_view(rows.astype(np.int64), 3)).to(dtype).relu_()
        for layer, dilation in ((self.second, self.stride), (self.third, spacing)):
            if self.pool > 1:
                maps = reduce(torch.maximum, _taps(maps, dilation // self.pool))
            maps = _convolve(torch.cat(_taps(maps, dilation), dim=1), layer).relu_()
        logits, maps = bias, maps.float()
        for position, part in enumerate(weight.unbind(1)):
            logits = torch.addmm(logits, maps[position * spacing :][:count], part.T)
        return logits

    def _folded_top(self) -> tuple[Tensor, Tensor]:
        """The last three layers as a (classes, positions, maps) weight and a bias."""
        assert self.fourth.bias is not None
        over_maps = (self.output.weight @ self.hidden.weight).unflatten(1, (self.maps, -1))
        weight = functional.conv_transpose1d(over_maps, self.fourth.weight).transpose(1, 2)
        return weight, self.output(self.hidden.bias) + over_maps.sum(2) @ self.fourth.bias


def _take(maps: Tensor, rows: np.ndarray) -> Tensor:
    """The maps of each (n, k) run of rows side by side: (n, k × maps)."""
    return maps.index_select(0, torch.from_numpy(rows.ravel()).to(maps.device)).view(len(rows), -1)


def _taps(maps: Tensor, dilation: int) -> list[Tensor]:
    return [maps[tap * dilation :][: len(maps) - 2 * dilation] for tap in range(3)]


def _convolve(triples: Tensor, layer: nn.Conv1d) -> Tensor:
    """`layer` as one matrix product, which CPUs do faster than a convolution."""
    assert layer.bias is not None
    weight = layer.weight.transpose(1, 2).flatten(1)
    return functional.linear(triples, weight.to(triples.dtype), layer.bias.to(triples.dtype))
