"""For any character, the training characters that look most like it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from ceclcnn.character_table import Arrays, CharacterTable
from ceclcnn.glyphs.fonts import Font
from ceclcnn.glyphs.shapes import shapes_of
from ceclcnn.linear import linear
from ceclcnn.spans import CODE_POINTS, checked_alphabet

_NEAREST = 8
_ROWS_A_STEP = 1024
# No part of a shape is over a half, so this fills a signed byte.
_SCALE = 254


@dataclass(eq=False)
class LookAlikes:
    alphabet: np.ndarray
    shapes: np.ndarray
    """Those of the alphabet, a byte a number."""
    nearest: np.ndarray
    """(alphabet, 8) code points."""
    likeness: np.ndarray
    """(alphabet, 8) cosines."""

    def __post_init__(self) -> None:
        if self.nearest.shape != self.likeness.shape or self.nearest.max(initial=0) >= CODE_POINTS:
            raise ValueError("every look-alike is a code point, and has a likeness")

    @classmethod
    def among(cls, alphabet: np.ndarray, fonts: Sequence[Font]) -> Self:
        shapes = shapes_of(checked_alphabet(alphabet), fonts)
        in_bytes = (shapes * _SCALE).round().clip(-127, 127).astype(np.int8)
        return cls(alphabet, in_bytes, *_nearest(alphabet, shapes, alphabet, _floats(in_bytes)))

    def rows_of(self, symbols: np.ndarray, fonts: Sequence[Font]) -> tuple[np.ndarray, Arrays]:
        """Each symbol's row in tables of `nearest` and `likeness`. Unseen characters are drawn."""
        return self._table.look_up(
            symbols, lambda new: _nearest(new, shapes_of(new, fonts), self.alphabet, self._shapes)
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return {key.name: getattr(self, key.name) for key in fields(self)}

    @cached_property
    def _shapes(self) -> np.ndarray:
        return _floats(self.shapes)

    @cached_property
    def _table(self) -> CharacterTable:
        tables = self.nearest.astype(np.int64), self.likeness
        return CharacterTable(self.alphabet, [np.pad(each, ((1, 0), (0, 0))) for each in tables])


def _floats(in_bytes: np.ndarray) -> np.ndarray:
    return in_bytes / np.float32(_SCALE)


def _nearest(
    characters: np.ndarray, shapes: np.ndarray, alphabet: np.ndarray, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    count, no_bias = min(_NEAREST, len(alphabet)), np.zeros(len(alphabet), dtype=np.float32)
    nearest, likeness = [], []
    for start in range(0, len(characters), _ROWS_A_STEP):
        part = slice(start, start + _ROWS_A_STEP)
        # Rounded, so that a character's result is the same on another processor.
        cosines = linear(shapes[part], others, no_bias).round(3)
        cosines[characters[part, None] == alphabet] = -1
        best = np.argpartition(-cosines, count - 1)[:, :count]
        nearest.append(alphabet[best].astype(np.uint32))
        likeness.append(np.take_along_axis(cosines, best, axis=1))
    return np.vstack(nearest), np.vstack(likeness)
