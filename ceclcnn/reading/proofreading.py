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
    margin: float = 0.0
    """Log-odds that every change must gain besides. Training sets it; see `training.reading`."""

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
        costs = self.margin + _COST_OF_UNLIKENESS * (1 - likeness[rows, columns])
        # Nearly all candidates fail this cheap part of the first test.
        joins = self._known_pairs(np.stack([line[places - 1], others, line[places + 1]])) > 0
        places, others, costs = places[joins], others[joins], costs[joins]
        # (5 characters, as written and as changed, candidates): a look-up costs much a call.
        stretches = line[np.arange(-2, 3)[:, None, None] + np.stack([places, places])]
        stretches[2, 1] = others
        gains_support = np.diff(self._support(stretches), axis=0)[0] >= _LEAST_SUPPORT_GAINED
        if not gains_support.any():
            return places[:0]
        places, others = places[gains_support], others[gains_support]
        gains = np.diff(self._fit(stretches[..., gains_support]), axis=0)[0] - costs[gains_support]
        best = np.zeros(len(line))
        np.maximum.at(best, places, gains)
        chosen = (gains == best[places]) & (gains > best[places - 1]) & (gains >= best[places + 1])
        line[places[chosen]] = others[chosen]
        return places[chosen]

    def _support(self, stretches: np.ndarray) -> np.ndarray:
        """How many known pairs and triples cover the middle of each stretch."""
        triples = self.counts.of(stretches[:3], stretches[1:4], stretches[2:]) > 0
        return triples.sum(axis=0) + self._known_pairs(stretches[1:4])

    def _known_pairs(self, triples: np.ndarray) -> np.ndarray:
        # That a text can begin or end with a character says too little to count.
        inside = (triples[:2] < START) & (triples[1:] < START)
        return ((self.counts.of(triples[:2], triples[1:]) > 0) & inside).sum(axis=0)

    def _fit(self, stretches: np.ndarray) -> np.ndarray:
        """The log-probability of each stretch, given its middle character.

        That one's own frequency is left out, or every rare character would be suspect.
        """
        chances = self.counts.probability(stretches[:3], stretches[1:4], stretches[2:])
        chances[2, stretches[3] == END] = 1
        return np.log(chances.prod(axis=0) / self.counts.probability(stretches[2]))
