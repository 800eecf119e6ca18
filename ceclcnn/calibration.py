"""From a model's scores to probabilities that can be acted on.

Held-out rows calibrate a model only for texts like themselves. So a text's scores are scaled by
its length, as those rows suggest, and scaled down the further it lies beyond them: in length, or
in how rare its pairs of characters were in training. No scale changes a text's best class.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ceclcnn.compiled import compiled, shared, step
from ceclcnn.ngrams.index import hashed
from ceclcnn.rules import Rule
from ceclcnn.spans import Spans
from ceclcnn.stock_answers import StockAnswers
from ceclcnn.terms.term import State, under, within
from ceclcnn.windows import LONG_DOCUMENT

_STEPS_A_DOUBLING = 8
_MOST_ERROR_RATIO = 4


@dataclass(frozen=True, kw_only=True)
class Calibration:
    class_shares: np.ndarray
    """The answer for a blank text."""
    stock_answers: StockAnswers
    offsets: np.ndarray
    slopes: np.ndarray
    """With the offsets, each class's own line. They carry out class weights, or calibrate each of
    several labels."""
    typical_length: float
    length_exponent: float
    longest_length: float
    pair_counts: np.ndarray
    """A hash table of how often training saw each pair of characters; see `count_pairs`."""
    mean_familiarity: float
    largest_shortfall: float
    """How far below the mean the `shortfalls` of held-out texts reach."""

    def __post_init__(self) -> None:
        if not len(self.pair_counts):
            raise ValueError("a hash table needs slots")

    def logits(self, scores: np.ndarray, texts: Spans, rule: Rule) -> np.ndarray:
        for_length, doubts = self.factors(texts)
        logits = rule.towards_doubt(self.fitted(scores, for_length), doubts[:, None])
        if np.count_nonzero(texts.lengths) < len(texts):
            logits[texts.lengths == 0] = rule.logits(self.class_shares)
        self.stock_answers.temper(logits, texts, rule)
        return logits

    def fitted(self, scores: np.ndarray, for_length: np.ndarray) -> np.ndarray:
        """The logits of texts that are like the held-out ones."""
        return (self.slopes * scores + self.offsets) * for_length[:, None]

    def scales(self, texts: Spans) -> np.ndarray:
        return np.prod(self.factors(texts), axis=0)

    def factors(self, texts: Spans) -> tuple[np.ndarray, np.ndarray]:
        """One for each text's length, and one of at most 1 for how unlike training's it is."""
        return _factors(texts.lengths, familiarities(texts, self.pair_counts), self._scalars)

    @property
    def _scalars(self) -> tuple[float, ...]:
        of_length = self.typical_length, self.length_exponent, self.longest_length
        return (*map(float, (*of_length, self.mean_familiarity, self.largest_shortfall)),)

    def state(self) -> State:
        header = {name: value for name, value in vars(self).items() if isinstance(value, float)}
        arrays = {name: v for name, v in vars(self).items() if isinstance(v, np.ndarray)}
        return State(header, arrays | under("stock_answers", vars(self.stock_answers)))

    @classmethod
    def restore(cls, state: State) -> Self:
        header, arrays = state
        own: dict[str, Any] = {name: array for name, array in arrays.items() if "/" not in name}
        return cls(**header, **own, stock_answers=StockAnswers(**within("stock_answers", arrays)))


@dataclass(frozen=True)
class Acceptance:
    """What held-out rows proved: from `confidences[i]` up, at least `precisions[i]` are right.

    Both rise.
    """

    confidences: list[float]
    precisions: list[float]

    def precision_at(self, confidence: np.ndarray) -> np.ndarray:
        """The highest target precision at which each of these answers is accepted."""
        places = np.searchsorted(self.confidences, confidence, side="right")
        # Easy rows would otherwise carry along ones that the model itself has no faith in.
        believed = 1 - (1 - confidence) / _MOST_ERROR_RATIO
        return np.minimum(np.array([0.0, *self.precisions])[places], believed)


@shared
def counted_lengths(lengths: np.ndarray) -> np.ndarray:
    """Scores are means over pieces, so past some length more text changes their size no more."""
    return np.minimum(np.maximum(lengths, 1), LONG_DOCUMENT)


def count_pairs(texts: Spans, slots: int) -> np.ndarray:
    """The logarithms of the counts, a byte each."""
    counts = np.zeros(slots, dtype=np.int64)
    _count_pairs(texts.arrays(), counts)
    return (_STEPS_A_DOUBLING * np.log2(1 + counts)).clip(max=255).astype(np.uint8)


def familiarities(texts: Spans, pair_counts: np.ndarray) -> np.ndarray:
    """The mean of `pair_counts` over the beginning of each text."""
    means = np.empty(len(texts))
    _mean_counts(texts.arrays(), pair_counts, means)
    return means


@shared
def shortfalls(familiarity: np.ndarray, mean: float, lengths: np.ndarray) -> np.ndarray:
    """Like a z-score: a few unknown pairs say little, and many say much."""
    return (mean - familiarity) * np.sqrt(counted_lengths(lengths))


@compiled
def _factors(
    lengths: np.ndarray, familiarity: np.ndarray, scalars: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    typical_length, exponent, longest_length, mean, largest_shortfall = scalars
    for_length, doubts = np.empty(len(lengths), np.float64), np.empty(len(lengths), np.float64)
    for text in range(len(lengths)):
        length = counted_lengths(lengths[text])
        usual = np.minimum(length, longest_length)
        shortfall = shortfalls(familiarity[text], mean, lengths[text])
        familiar = largest_shortfall / np.maximum(shortfall, largest_shortfall)
        for_length[text] = (usual / typical_length) ** exponent
        doubts[text] = (familiar * usual / length) ** 2
    return for_length, doubts


@compiled
def _count_pairs(texts: tuple[np.ndarray, ...], counts: np.ndarray) -> None:
    symbols, starts, lengths = texts
    for number in range(len(starts)):
        for place in range(lengths[number]):
            counts[_pair_slot(symbols, starts[number], place, len(counts))] += 1


@compiled
def _mean_counts(texts: tuple[np.ndarray, ...], counts: np.ndarray, means: np.ndarray) -> None:
    symbols, starts, lengths = texts
    for number in range(len(starts)):
        total, length = 0, min(lengths[number], LONG_DOCUMENT)
        for place in range(length):
            total += counts[_pair_slot(symbols, starts[number], place, len(counts))]
        means[number] = total / max(length, 1)


@step
def _pair_slot(symbols: np.ndarray, start: int, place: int, slots: int) -> int:
    """That of a character with the one before it."""
    before = np.int64(symbols[start + place - 1]) if place else 0
    return hashed(before << 21 | symbols[start + place]) & slots - 1
