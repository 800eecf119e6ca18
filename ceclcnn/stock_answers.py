"""Texts that training saw many times under several labels, such as 特になし in a survey.

No held-out row can say how sure to be of them, and a model that has learnt them by heart is far
too sure. Their own rows say it best.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from ceclcnn.rules import Rule, names_of, totals
from ceclcnn.spans import Spans
from ceclcnn.twins import stable_hashes

if TYPE_CHECKING:
    from ceclcnn.examples import Examples

_FEWEST_COPIES = 5
_MOST_ANSWERS = 1000


@dataclass(frozen=True, eq=False)
class StockAnswers:
    keys: np.ndarray
    """The texts' hashes, in order."""
    outlines: np.ndarray
    """Their lengths and first characters, which spare most other texts the hashing."""
    counts: np.ndarray
    """(texts, classes)."""
    copies: np.ndarray

    @classmethod
    def among(cls, examples: "Examples", classes: int) -> Self:
        import pandas as pd  # slow to import, and only training needs it

        _, twin_of, copies = np.unique(examples.twins, return_inverse=True, return_counts=True)
        rows = examples[copies[twin_of] >= _FEWEST_COPIES]
        keys = stable_hashes(rows.texts.strings())
        answers = pd.Series(names_of(rows.labels, list(map(str, range(classes)))))
        labels = answers.groupby(keys).agg(["size", "nunique"])
        stock = labels[(labels["size"] >= _FEWEST_COPIES) & (labels["nunique"] > 1)]
        stock = stock.nlargest(_MOST_ANSWERS, "size").sort_index()
        own = [rows[keys == key] for key in stock.index]
        counts = [totals(each.labels, classes, each.weights / each.weights.mean()) for each in own]
        return cls(
            keys=stock.index.to_numpy(np.int64),
            outlines=np.unique(_outlines(rows.texts[np.isin(keys, stock.index)])),
            counts=np.reshape(counts, (len(stock), classes)),
            copies=stock["size"].to_numpy(np.int64),
        )

    def temper(self, logits: np.ndarray, texts: Spans, rule: Rule) -> None:
        """Give these texts their rows' shares, with the model's own opinion as one more row."""
        if not len(self.keys):
            return
        outlines = _outlines(texts)
        nearest = self.outlines.take(self.outlines.searchsorted(outlines), mode="clip")
        if len(rows := np.flatnonzero(nearest == outlines)):
            keys = stable_hashes(texts[rows].strings())
            found = np.isin(keys, self.keys)
            rows, places = rows[found], np.searchsorted(self.keys, keys[found])
            counts = self.counts[places] + rule.probabilities(logits[rows])
            logits[rows] = rule.logits(counts / (self.copies[places, None] + 1))


def _outlines(texts: Spans) -> np.ndarray:
    firsts = texts.symbols.take(texts.starts, mode="clip") if len(texts.symbols) else 0
    return texts.lengths << 21 | firsts * (texts.lengths > 0)
