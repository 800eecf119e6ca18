"""The head of ceclcnn-plus: one convolution, then max and mean pooling over the text.

With a single layer, reading a text is three table rows a character and no matrix product.
"""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.heads.head import Head
from ceclcnn.networks.tables import add_up_terms, largest, term_tables
from ceclcnn.spans import Spans

# Short passes stay in the cache. In training each also costs a gradient for the whole table.
_POSITIONS_A_PASS = {False: 3072, True: 9000}


class PooledHead(Head):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.first = nn.Conv1d(architecture.code_size, self.maps, 3)
        # The code of what lies beyond a text's ends: titles are told apart by how they end.
        self.edge = nn.Parameter(torch.randn(1, architecture.code_size))
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(2 * self.maps, architecture.classes)

    def tables(self, codes: Tensor) -> Tensor:
        return term_tables(torch.cat([codes, self.edge]), self.first)

    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        by_length = np.argsort(chunks.lengths, kind="stable")
        ordered = chunks[by_length]
        logits = tables.new_empty(len(chunks), self.output.out_features)
        for block in ordered.blocks(_POSITIONS_A_PASS[self.training]):
            logits[by_length[block]] = self._logits(tables, ordered[block])
        return logits

    def _logits(self, tables: Tensor, texts: Spans) -> Tensor:
        """`texts` come shortest first, so those of one length pool together with no padding."""
        lengths = np.maximum(texts.lengths, 1)  # an empty text is one position, all edge
        positions = np.arange(lengths.sum()) + np.repeat(np.arange(len(texts)), lengths)
        rows = np.full(positions[-1] + 3, len(tables) - 1)
        rows[1 + positions[np.count_nonzero(texts.lengths == 0) :]] = texts.flat()
        maps = add_up_terms(tables, sliding_window_view(rows, 3)[positions]).relu_()

        sizes, counts = np.unique(lengths, return_counts=True)
        groups = zip(maps.split((sizes * counts).tolist()), sizes.tolist(), strict=True)
        maxima = torch.cat([largest(group.view(-1, size, self.maps)) for group, size in groups])
        firsts = torch.from_numpy(np.cumsum(lengths) - lengths).to(maps.device)
        means = functional.embedding_bag(torch.arange(len(maps), device=maps.device), maps, firsts)
        # The output layer in two halves spares a copy, and with few classes this order is quicker.
        on_maxima, on_means = self.output.weight.chunk(2, dim=1)
        logits = on_maxima @ self.dropout(maxima).T + on_means @ self.dropout(means).T
        return logits.T.float() + self.output.bias
