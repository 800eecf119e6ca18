"""The head of ceclcnn-plus: one convolution, then max and mean pooling over the text.

With a single layer, reading a text is three table rows a character and no matrix product.
"""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.encoder import CODE_SIZE
from ceclcnn.networks.head import Head, add_up_terms
from ceclcnn.spans import Spans

MAPS = 512
# Short passes stay in the cache. In training each also costs a gradient for the whole table.
_POSITIONS_A_PASS = {False: 2048, True: 9000}


class PooledHead(Head):
    longest_piece: int

    def __init__(self, *, classes: int, chunk: int) -> None:
        super().__init__()
        self.longest_piece = chunk
        self.first = nn.Conv1d(CODE_SIZE, MAPS, 3)
        # The code of what lies beyond a text's ends: titles are told apart by how they end.
        self.edge = nn.Parameter(torch.randn(1, CODE_SIZE))
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(2 * MAPS, classes)

    def tables(self, codes: Tensor) -> Tensor:
        return super().tables(torch.cat([codes, self.edge]))

    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        by_length = np.argsort(chunks.lengths, kind="stable")
        ordered = chunks[by_length]
        logits = tables.new_empty(len(chunks), self.output.out_features)
        for block in ordered.blocks(_POSITIONS_A_PASS[self.training]):
            logits[by_length[block]] = self._logits(tables, ordered[block])
        return logits

    def read(self, tables: Tensor, texts: Spans) -> Tensor:
        pieces, owners = texts.pieces(self.longest_piece)
        logits = self(tables, pieces)
        if len(pieces) == len(texts):
            return logits
        of_text = torch.from_numpy(owners).to(logits.device)
        sums = logits.new_zeros(len(texts), logits.shape[1], dtype=torch.float64)
        return (sums.index_add(0, of_text, logits.double()) / of_text.bincount()[:, None]).float()

    def _logits(self, tables: Tensor, texts: Spans) -> Tensor:
        """`texts` come shortest first, so those of one length pool together with no padding."""
        lengths = np.maximum(texts.lengths, 1)  # an empty text is one position, all edge
        positions = np.arange(lengths.sum()) + np.repeat(np.arange(len(texts)), lengths)
        rows = np.full(positions[-1] + 3, len(tables) - 1)
        rows[1 + positions[np.count_nonzero(texts.lengths == 0) :]] = texts.flat()
        maps = add_up_terms(tables, sliding_window_view(rows, 3)[positions]).relu_()

        sizes, counts = np.unique(lengths, return_counts=True)
        groups = zip(maps.split((sizes * counts).tolist()), sizes.tolist(), strict=True)
        pooled = torch.cat([_pool(group.view(-1, size, MAPS)) for group, size in groups])
        return self.output(self.dropout(pooled)).float()


def _pool(maps: Tensor) -> Tensor:
    """(texts, positions, maps) to each map's largest and mean value: (texts, 2 × maps)."""
    if maps.requires_grad:  # max_pool2d has by far the quickest backward pass, amax the forward
        largest = functional.max_pool2d(maps[:, None].permute(0, 3, 1, 2), (1, maps.shape[1]))
    else:
        largest = maps.amax(1)
    return torch.cat([largest.flatten(1), maps.sum(1) / maps.shape[1]], dim=1)
