"""A character gives way to a look-alike that fits its neighbours much better.

Two tests must agree. Of the five pairs and triples that cover the place, the look-alike must make
at least two more that training saw. And a trigram model of the training text must prefer it, by
more the less alike the two are. On validation data either test alone spoilt more clean texts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ceclcnn.compiled import compiled, in_parallel, step
from ceclcnn.glyphs.fonts import Font
from ceclcnn.ngrams.features import END, START
from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.reading.ngram_counts import (
    CountTable,
    NgramCounts,
    count_of,
    frequency,
    key_of,
    may_be_known,
    probability,
)
from ceclcnn.spans import Spans

_LEAST_SUPPORT_GAINED = 2
_LEAST_LIKENESS = 0.65
# The log-odds that a change must gain are this times (1 - likeness).
_COST_OF_UNLIKENESS = 32.0
_ROUNDS = 2
_LONGEST_PIECE = 32_768

Around = tuple[int, int, int, int]
"""The two characters before a place, and the two after it."""


@dataclass(frozen=True, eq=False)
class Proofreader:
    look_alikes: LookAlikes
    counts: NgramCounts
    margin: float = 0.0
    """Log-odds that every change must gain besides. Training sets it; see `training.reading`."""

    def correct(self, texts: Spans, fonts: Sequence[Font]) -> None:
        """`texts` are packed, and their symbols are changed in place."""
        rows, (nearest, likeness) = self.look_alikes.rows_of(texts.symbols, fonts)
        how = rows, nearest, likeness, self.counts.table, float(self.margin)
        in_parallel(lambda part: _correct(part.arrays(), *how), texts.pieces(_LONGEST_PIECE)[0])


@compiled
def _correct(
    texts: tuple[np.ndarray, ...],
    rows: np.ndarray,
    nearest: np.ndarray,
    likeness: np.ndarray,
    table: CountTable,
    margin: float,
) -> None:
    symbols, starts, lengths = texts
    longest, pair_bits = 0, table.pair_bits
    for length in lengths:
        longest = max(longest, length)
    # Two marks at each end give every character two neighbours on both sides.
    line, best = np.empty(longest + 4, np.int64), np.empty(longest + 4, np.int64)
    gains, changed_in = np.empty(longest + 4, np.float64), np.empty(longest + 4, np.int64)
    for number in range(len(starts)):
        offset, end = starts[number] - 2, lengths[number] + 2
        for place in range(end + 2):
            is_inside = 2 <= place < end
            line[place] = symbols[offset + place] if is_inside else END if place == end else START
            gains[place], changed_in[place] = 0, -1
        for turn in range(_ROUNDS):
            may_change = False
            for place in range(2, end):
                gains[place] = 0
                if turn and not _is_beside_a_change(changed_in, place, turn - 1):
                    continue
                around = line[place - 2], line[place - 1], line[place + 1], line[place + 2]
                row = rows[offset + place]
                for rank in range(nearest.shape[1]):
                    other, alike = np.int64(nearest[row, rank]), likeness[row, rank]
                    # Nearly all look-alikes fail this cheap part of the first test.
                    joins = may_be_known(pair_bits, around[1], other) & (place > 2)
                    joins |= may_be_known(pair_bits, other, around[2]) & (place < end - 1)
                    if joins & (alike >= np.float32(_LEAST_LIKENESS)):
                        gain = _gain(table, around, line[place], other, alike) - margin
                        if gain > 0 and gain >= gains[place]:
                            gains[place], best[place], may_change = gain, other, True
            if not may_change:
                break
            # Make the best change at each place, unless a neighbour has a better.
            for place in range(2, end):
                if gains[place - 1] < gains[place] >= gains[place + 1]:
                    line[place] = symbols[offset + place] = best[place]
                    changed_in[place] = turn


@step
def _is_beside_a_change(changed_in: np.ndarray, place: int, turn: int) -> bool:
    changes = 0
    for near in range(place - 2, place + 3):
        changes += changed_in[near] == turn
    return changes > 0 and changed_in[place] < 0


@step
def _gain(table: CountTable, around: Around, written: int, other: int, likeness: float) -> float:
    """The log-odds in favour of reading `other`, or minus infinity if the first test fails."""
    support = _support(table, around, other) - _LEAST_SUPPORT_GAINED
    if support < 0 or support < _support(table, around, written):
        return -np.inf
    odds = _fit(table, around, other) / _fit(table, around, written)
    return np.log(odds) - _COST_OF_UNLIKENESS * (1 - likeness)


@step
def _support(table: CountTable, around: Around, middle: int) -> int:
    """How many known pairs and triples cover the middle."""
    first, before, after, last = around
    left, right = key_of(before, middle), key_of(middle, after)
    has_left, has_right = count_of(table, left) > 0, count_of(table, right) > 0
    # A triple is known only if its pairs are.
    triples = (
        (has_left and count_of(table, key_of(key_of(first, before), middle)) > 0)
        + (has_left and has_right and count_of(table, key_of(left, after)) > 0)
        + (has_right and count_of(table, key_of(right, last)) > 0)
    )
    # That a text can begin or end with a character says too little to count.
    return triples + (has_left and before < START) + (has_right and after < START)


@step
def _fit(table: CountTable, around: Around, middle: int) -> float:
    """The probability of the stretch, given its middle character.

    That one's own frequency is left out, or every rare character would be suspect.
    """
    first, before, after, last = around
    chance = probability(table, first, before, middle) * probability(table, before, middle, after)
    chance *= probability(table, middle, after, last) if after != END else 1
    return chance / frequency(table, middle)
