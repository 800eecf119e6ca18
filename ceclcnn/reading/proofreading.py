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
from ceclcnn.ngrams.features import END, START, marked_line
from ceclcnn.ngrams.index import find_ngrams
from ceclcnn.ngrams.lanes import prefetch
from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.reading.ngram_counts import (
    CountTable,
    NgramCounts,
    is_known,
    key_of,
    may_be_known,
    probability,
)
from ceclcnn.spans import Spans

_MOST_SUPPORT, _LEAST_SUPPORT_GAINED = 5, 2
_LEAST_LIKENESS = 0.65
# The log-odds that a change must gain are this times (1 - likeness).
_COST_OF_UNLIKENESS = 20.0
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
        if len(rows):
            pieces, _ = texts.pieces(_LONGEST_PIECE)
            in_parallel(lambda part: _correct(part.arrays(), *how), pieces)


@compiled
def _correct(
    texts: tuple[np.ndarray, ...],
    rows: np.ndarray,
    nearest: np.ndarray,
    likeness: np.ndarray,
    table: CountTable,
    margin: float,
) -> None:
    """The `texts` follow one another, and each of their symbols has one of the `rows`."""
    symbols, first, line = texts[0], texts[1][0], marked_line(texts)
    size, pair_bits = len(line), table.pair_bits
    pairs, triples = np.empty(size, np.int32), np.empty(size, np.int32)
    find_ngrams(table.places, line, 2, pairs)
    find_ngrams(table.places, line, 3, triples)
    best, changed_in = np.empty(size, np.int32), np.empty(size, np.int32)
    gains = np.empty(size, np.float64)
    for place in range(size):
        gains[place], changed_in[place] = 0, -1
    for turn in range(_ROUNDS):
        character = first - 1
        for place in range(size):
            gains[place], character = 0, character + (line[place] < START)
            if line[place] >= START or (turn and not _is_near_change(changed_in, place, turn - 1)):
                continue
            coming = rows[min(character + 4, len(rows) - 1)]
            prefetch(nearest, coming)
            prefetch(likeness, coming)
            last = line[place + 2] if place + 2 < size else START
            around = line[place - 2], line[place - 1], line[place + 1], last
            if turn:
                support = _support(table, around, line[place])
            else:
                known = (
                    (triples[place - 2] >= 0) + (triples[place - 1] >= 0) + (triples[place] >= 0)
                )
                support = _supported(around, pairs[place - 1] >= 0, pairs[place] >= 0, known)
            needed, row = support + _LEAST_SUPPORT_GAINED, rows[character]
            outer = (pairs[place - 2] >= 0) | (turn > 0), (pairs[place + 1] >= 0) | (turn > 0)
            ranks = _hopeful(pair_bits, around, outer, needed, nearest, likeness, row)
            for rank in range(nearest.shape[1] if ranks else 0):
                other = nearest[row, rank]
                if ranks >> rank & 1 and _support(table, around, other) >= needed:
                    odds = _fit(table, around, other) / _fit(table, around, line[place])
                    gain = np.log(odds) - _COST_OF_UNLIKENESS * (1 - likeness[row, rank]) - margin
                    if gain > 0 and gain >= gains[place]:
                        gains[place], best[place] = gain, other
        # Make the best change at each place, unless a neighbour has a better.
        character, changes = first - 1, 0
        for place in range(1, size - 1):
            character += line[place] < START
            if gains[place - 1] < gains[place] >= gains[place + 1]:
                line[place] = symbols[character] = best[place]
                changed_in[place], changes = turn, changes + 1
        if not changes:
            break


@step
def _is_near_change(changed_in: np.ndarray, place: int, turn: int) -> bool:
    changes = 0
    for near in range(max(0, place - 2), min(place + 3, len(changed_in))):
        changes += changed_in[near] == turn
    return changes > 0 and changed_in[place] < 0


@step
def _hopeful(
    pair_bits: np.ndarray,
    around: Around,
    outer: tuple[bool, bool],
    needed: int,
    nearest: np.ndarray,
    likeness: np.ndarray,
    row: int,
) -> int:
    """A bit for each look-alike that might have the `needed` support.

    Nearly all would fall short even if every triple of known pairs were known. `outer` says
    whether the pair before the place, and the pair after it, may be known.
    """
    ranks = 0
    for rank in range(nearest.shape[1] if needed <= _MOST_SUPPORT else 0):
        left = may_be_known(pair_bits, around[1], nearest[row, rank])
        right = may_be_known(pair_bits, nearest[row, rank], around[2])
        triples = (left & outer[0]) + (left & right) + (right & outer[1])
        hope = _supported(around, left, right, triples)
        is_alike = likeness[row, rank] >= np.float32(_LEAST_LIKENESS)
        ranks |= (is_alike & (hope >= needed)) << rank
    return ranks


@step
def _support(table: CountTable, around: Around, middle: int) -> int:
    """How many known pairs and triples cover the middle."""
    first, before, after, last = around
    left, right = key_of(before, middle), key_of(middle, after)
    has_left, has_right = is_known(table, left), is_known(table, right)
    # A triple is known only if its pairs are.
    triples = (
        (has_left and is_known(table, key_of(key_of(first, before), middle)))
        + (has_left and has_right and is_known(table, key_of(left, after)))
        + (has_right and is_known(table, key_of(right, last)))
    )
    return _supported(around, has_left, has_right, triples)


@step
def _supported(around: Around, has_left: bool, has_right: bool, triples: int) -> int:
    # That a text can begin or end with a character says too little to count.
    return triples + (has_left & (around[1] < START)) + (has_right & (around[2] < START))


@step
def _fit(table: CountTable, around: Around, middle: int) -> float:
    """The probability of the middle character and of the two after it."""
    first, before, after, last = around
    chance = probability(table, first, before, middle) * probability(table, before, middle, after)
    return chance * (probability(table, middle, after, last) if after != END else 1)
