"""A model's way of reading: its variant characters, its rule for spaces, and its proofreader."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ceclcnn.glyphs.fonts import Font
from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.reading.ngram_counts import NgramCounts
from ceclcnn.reading.proofreading import Proofreader
from ceclcnn.reading.tidying import SAME_CHARACTERS, tidied
from ceclcnn.spans import CODE_POINTS, Spans
from ceclcnn.terms.term import State, under, within


@dataclass(frozen=True, eq=False)
class Reading:
    variants: np.ndarray = field(default_factory=lambda: np.empty((0, 2), dtype=np.uint32))
    """Pairs of code points: a form, and the form that it is read as."""
    drops_spaces: bool = False
    """Inside Japanese and Chinese text. Those around a text are always dropped."""
    proofreader: Proofreader | None = None

    def __post_init__(self) -> None:
        if not ((self.variants >= 0) & (self.variants < CODE_POINTS)).all():
            raise ValueError("variants are code points")

    def read(self, texts: Spans, fonts: Sequence[Font] = ()) -> tuple[Spans, np.ndarray]:
        """The texts as read, and which of their characters are left; each keeps its place."""
        read, kept = tidied(texts, self._forms, drops_spaces=self.drops_spaces)
        if self.proofreader:
            self.proofreader.correct(read, fonts)
        return read, kept

    def state(self) -> State:
        arrays = {"variants": self.variants}
        if self.proofreader:
            arrays |= under("ngrams", self.proofreader.counts.arrays())
            arrays |= under("look_alikes", self.proofreader.look_alikes.arrays())
        margin = self.proofreader.margin if self.proofreader else None
        return State({"drops_spaces": self.drops_spaces, "margin": margin}, arrays)

    @classmethod
    def restore(cls, state: State) -> Self:
        header, arrays = state
        proofreader = None
        if look_alikes := within("look_alikes", arrays):
            counts = NgramCounts(**within("ngrams", arrays))
            alike = LookAlikes(**look_alikes)
            proofreader = Proofreader(alike, counts, header["margin"])
        return cls(arrays["variants"], header["drops_spaces"], proofreader)

    @cached_property
    def _forms(self) -> np.ndarray:
        table = np.arange(CODE_POINTS, dtype=np.uint32)
        table[self.variants[:, 0]] = self.variants[:, 1]
        for form, read_as in SAME_CHARACTERS.items():
            table[ord(form)] = ord(read_as)
        return table
