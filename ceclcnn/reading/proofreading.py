"""A character gives way to a look-alike that fits its neighbours much better.

Two tests must agree. Of the five pairs and triples that cover the place, the look-alike must make
at least two more that training saw. And a trigram model of the training text must prefer it, by
more the less alike the two are. On validation data either test alone spoilt more clean texts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ceclcnn.glyphs.fonts import Font
from ceclcnn.ngrams.features import END, START, marked
from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.reading.ngram_counts import NgramCounts
from ceclcnn.spans import Spans

_LEAST_SUPPORT_GAINED = 2
_LEAST_LIKENESS = 0.65
# The log-odds that a change must gain are this times (1 - likeness).
_COST_OF_UNLIKENESS = 32.0
_ROUNDS = 2
_BLOCK = 32_768


@dataclass(frozen=True, eq=False)
class Proofreader:
    look_alikes: LookAlikes
    counts: NgramCounts

    def correct(self, texts: Spans, fonts: Sequence[Font]) -> None:
        """`texts` are packed, and their symbols are changed in place."""
        pieces, _ = texts.pieces(_BLOCK)
        for block in pieces.blocks(_BLOCK):
            part = pieces[block].trimmed()
            # One more mark at each end gives every character two neighbours on both sides.
            line = np.concatenate([[START], marked(part), [START]])
            places = suspects = np.flatnonzero(line < START)
            for _ in range(_ROUNDS):
                if not len(changed := self._mend(line, suspects, fonts)):
                    break
                near = np.setdiff1d(changed[:, None] + [-2, -1, 1, 2], changed)
                suspects = near[line[near] < START]
            part.symbols[:] = line[places]

    def _mend(self, line: np.ndarray, places: np.ndarray, fonts: Sequence[Font]) -> np.ndarray:
        """Make the best change at each place, unless a neighbour has a better. Returns where."""
        nearest, likeness = self.look_alikes.of(line[places], fonts)
        rows, columns = np.nonzero(likeness >= _LEAST_LIKENESS)
        places, others = places[rows], nearest[rows, columns].astype(np.int64)
        costs = _COST_OF_UNLIKENESS * (1 - likeness[rows, columns])
        # Nearly all candidates fail the first, cheap part of the first test.
        for test in self._joins_a_neighbour, self._gains_support:
            passed = test(line, places, others)
            places, others, costs = places[passed], others[passed], costs[passed]
            if not len(places):
                return places
        gains = self._fit(line, places, others) - self._fit(line, places, line[places]) - costs
        best = np.zeros(len(line))
        np.maximum.at(best, places, gains)
        chosen = (gains == best[places]) & (gains > best[places - 1]) & (gains >= best[places + 1])
        line[places[chosen]] = others[chosen]
        return places[chosen]

    def _joins_a_neighbour(
        self, line: np.ndarray, places: np.ndarray, others: np.ndarray
    ) -> np.ndarray:
        return self._known_pairs(line[places - 1], others, line[places + 1]) > 0

    def _gains_support(
        self, line: np.ndarray, places: np.ndarray, others: np.ndarray
    ) -> np.ndarray:
        far_left, left, own, right, far_right = (line[places + step] for step in range(-2, 3))

        def support(middle: np.ndarray) -> np.ndarray:
            triples = (far_left, left, middle), (left, middle, right), (middle, right, far_right)
            known = sum(self.counts.of(*triple) > 0 for triple in triples)
            return known + self._known_pairs(left, middle, right)

        return support(others) - support(own) >= _LEAST_SUPPORT_GAINED

    def _known_pairs(self, left: np.ndarray, middle: np.ndarray, right: np.ndarray) -> np.ndarray:
        # That a text can begin or end with a character says too little to count.
        leftwards = (self.counts.of(left, middle) > 0) & (left != START)
        return leftwards.astype(int) + ((self.counts.of(middle, right) > 0) & (right != END))

    def _fit(self, line: np.ndarray, places: np.ndarray, middle: np.ndarray) -> np.ndarray:
        """The log-probability of the neighbours, given that `middle` stands at each place.

        Its own frequency is left out: a rare character is as likely to be meant as it is written.
        """
        far_left, left, right, far_right = (line[places + step] for step in (-2, -1, 1, 2))
        chance = self.counts.probability
        onwards = np.where(right == END, 1, chance(middle, right, far_right))
        joint = chance(far_left, left, middle) * chance(left, middle, right) * onwards
        return np.log(joint / chance(middle))
