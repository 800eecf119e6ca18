"""Labelled texts as arrays: what training and evaluation take from a corpus table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.probabilities import log_odds
from ceclcnn.rules import totals
from ceclcnn.spans import Spans
from ceclcnn.windows import WINDOW


@dataclass(frozen=True)
class Examples:
    texts: Spans
    labels: np.ndarray
    """Class numbers or, with several labels a text, a (texts, labels) matrix of booleans."""
    weights: np.ndarray
    """How much each counts in a loss."""
    twins: np.ndarray
    """Equal for texts that are twins; see `ceclcnn.twins`."""
    units: np.ndarray
    """Equal for rows that are held out together, and so do not count as separate evidence."""

    @classmethod
    def of(cls, rows: pd.DataFrame, labels: list[str]) -> "Examples":
        """Rows of a corpus table, for a model with these `labels`."""
        named = rows["labels" if "labels" in rows else "label"].reset_index(drop=True)
        named = named.explode().dropna() if "labels" in rows else named
        numbers = pd.Index(labels).get_indexer(named).astype(np.int64)
        if (numbers < 0).any():
            place, label = next(named[numbers < 0].items())
            known = ", ".join(map(repr, labels[:20])) + ", …" * (len(labels) > 20)
            raise CeclcnnError(
                f"{rows['id'].iloc[place]} has the label {label!r}, which the model never saw in "
                f"training; it knows {known}"
            )
        if "labels" in rows:
            matrix = np.zeros((len(rows), len(labels)), dtype=bool)
            matrix[named.index, numbers] = True
            numbers = matrix
        weights = rows["weight"].to_numpy(float) if "weight" in rows else np.ones(len(rows))
        texts = Spans.of(rows["text"].tolist())
        return cls(texts, numbers, weights, rows["twin"].to_numpy(), rows["unit"].to_numpy())

    @property
    def several_labels(self) -> bool:
        return self.labels.ndim == 2

    @property
    def strata(self) -> np.ndarray:
        """What to balance by: the class. Rows with several labels are all of one stratum."""
        return np.zeros(len(self), dtype=np.int64) if self.several_labels else self.labels

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, selection: slice | np.ndarray) -> "Examples":
        return Examples(**{name: column[selection] for name, column in vars(self).items()})

    def prior_logits(self, classes: int, *, smoothing: float = 0) -> np.ndarray:
        """The best scores for a text that says nothing."""
        counts = totals(self.labels, classes, self.weights)
        if self.several_labels:  # a label may be in no row, or in all
            return log_odds((counts + 0.5) / (self.weights.sum() + 1))
        return np.log((counts + smoothing) / (counts + smoothing).sum())

    def windows(self, width: int = WINDOW) -> "Examples":
        windows, owners = self.texts.windows(width)
        return replace(self[owners], texts=windows)

    def pieces(self, longest: int) -> "Examples":
        if self.texts.lengths.max(initial=0) <= longest:
            return self  # a copy of millions of titles' columns outweighs their text
        pieces, owners = self.texts.pieces(longest)
        return replace(self[owners], texts=pieces)

    def sample(self, count: int) -> "Examples":
        """At most `count`, by a fixed draw, in their order."""
        return self[np.sort(np.random.default_rng(0).permutation(len(self))[:count])]

    def arrays(self) -> list[np.ndarray]:
        """All that training reads, for a checkpoint's fingerprint."""
        return [self.texts.lengths, self.texts.checksum(), self.labels, self.weights]

    @staticmethod
    def joined(parts: list["Examples"]) -> "Examples":
        """Selections from the same examples, one after another."""
        texts = replace(
            parts[0].texts,
            starts=np.concatenate([part.texts.starts for part in parts]),
            lengths=np.concatenate([part.texts.lengths for part in parts]),
        )
        names = [name for name in vars(parts[0]) if name != "texts"]
        return Examples(texts, *(np.concatenate([vars(p)[n] for p in parts]) for n in names))
