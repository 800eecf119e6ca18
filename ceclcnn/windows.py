"""Long documents, such as novels, are learnt from and validated on windows of 128 characters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.spans import Spans

WINDOW = 128
LONGEST_PIECE = 4096
"""Other texts are read whole up to this length, and in equal pieces past it."""


def are_long_documents(lengths: np.ndarray) -> bool:
    return bool(np.median(lengths) > 16 * WINDOW)


@dataclass(frozen=True)
class Examples:
    texts: Spans
    labels: np.ndarray
    """Class numbers."""

    @classmethod
    def of(cls, rows: pd.DataFrame, labels: list[str]) -> "Examples":
        """The normalised rows of a corpus table, for a model with these `labels`."""
        numbers = pd.Index(labels).get_indexer(rows["label"]).astype(np.int64)
        if (numbers < 0).any():
            row = rows[numbers < 0].iloc[0]
            known = ", ".join(map(repr, labels[:20])) + ", …" * (len(labels) > 20)
            raise CeclcnnError(
                f"{row['id']} has the label {row['label']!r}, which the model never saw in "
                f"training; it knows {known}"
            )
        return cls(Spans.of(rows["text"].tolist()), numbers)

    def __len__(self) -> int:
        return len(self.labels)

    def windows(self) -> "Examples":
        windows, owners = self.texts.windows(WINDOW)
        return Examples(windows, self.labels[owners])

    def pieces(self, longest: int) -> "Examples":
        pieces, owners = self.texts.pieces(longest)
        return Examples(pieces, self.labels[owners])
