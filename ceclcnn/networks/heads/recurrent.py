"""The head of the LOOKUP and VISUAL models (Liu, Lu, Lo and Neubig 2017): a GRU's last state."""

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.heads.head import Head
from ceclcnn.spans import Spans
from ceclcnn.windows import LONGEST_TITLE

_CHUNKS_A_PASS = 1024


class RecurrentHead(Head):
    """Padding leaves the state as it is. A title is cut to one chunk; a document is read whole."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        # A cell, because cuDNN's GRU gives no gradients, so no explanations, outside training.
        self.cell = nn.GRUCell(architecture.code_size, self.maps)
        self.output = nn.Linear(self.maps, architecture.classes)

    def pieces(self, texts: Spans) -> tuple[Spans, np.ndarray]:
        return super().pieces(texts.cut(self.chunk) if self.chunk <= LONGEST_TITLE else texts)

    def forward(self, tables: Tensor, chunks: Spans) -> Tensor:
        longest_first = np.argsort(-chunks.lengths, kind="stable")
        logits = torch.empty(len(chunks), self.output.out_features, device=tables.device)
        for start in range(0, len(chunks), _CHUNKS_A_PASS):
            part = longest_first[start : start + _CHUNKS_A_PASS]
            logits[part] = self.output(self._last_states(tables.float(), chunks[part])).float()
        return logits

    def _last_states(self, codes: Tensor, chunks: Spans) -> Tensor:
        """`chunks` come longest first, so those that have ended are always the last rows."""
        state, ended = codes.new_zeros(len(chunks), self.maps), []
        for position in range(chunks.lengths[0]):
            going = np.count_nonzero(chunks.lengths > position)
            rows = chunks.symbols[chunks.starts[:going] + position].astype(np.int64)
            ended.append(state[going:])
            inputs = codes.index_select(0, torch.from_numpy(rows).to(codes.device))
            state = self.cell(inputs, state[:going]).float()
        return torch.cat([state, *reversed(ended)])
