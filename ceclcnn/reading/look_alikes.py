"""For any character, the training characters that look most like it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ceclcnn.glyphs.fonts import Font
from ceclcnn.glyphs.shapes import shapes_of
from ceclcnn.limits import MAX_ALPHABET
from ceclcnn.spans import CODE_POINTS, alphabet_of, checked_alphabet

_NEAREST = 8
_ROWS_A_STEP = 1024
# No part of a shape is over a half, so this fills a signed byte.
_SCALE = 254


class _Table(NamedTuple):
    rows: np.ndarray
    """Each code point's row in the other two, or -1 if it has none yet."""
    nearest: np.ndarray
    likeness: np.ndarray


@dataclass(eq=False)
class LookAlikes:
    alphabet: np.ndarray
    shapes: np.ndarray
    """Those of the alphabet, a byte a number."""
    nearest: np.ndarray
    """(alphabet, 8) code points."""
    likeness: np.ndarray
    """(alphabet, 8) cosines."""
    _table: _Table | None = field(default=None, repr=False)

    @classmethod
    def among(cls, alphabet: np.ndarray, fonts: Sequence[Font]) -> Self:
        shapes = shapes_of(checked_alphabet(alphabet), fonts)
        in_bytes = (shapes * _SCALE).round().clip(-127, 127).astype(np.int8)
        return cls(alphabet, in_bytes, *_nearest(alphabet, shapes, alphabet, in_bytes))

    def of(self, symbols: np.ndarray, fonts: Sequence[Font]) -> tuple[np.ndarray, np.ndarray]:
        """`nearest` and `likeness` for these characters. Unseen ones are drawn, and remembered."""
        table = self._table
        if table is None or len(table.nearest) > len(self.alphabet) + MAX_ALPHABET // 10:
            table = _Table(np.full(CODE_POINTS, -1, np.int32), self.nearest, self.likeness)
            table.rows[self.alphabet] = np.arange(len(self.alphabet))
        if (unknown := table.rows[symbols] < 0).any():
            unseen = checked_alphabet(alphabet_of(symbols[unknown]))
            rows = table.rows.copy()  # replaced whole, so that threads can share it
            rows[unseen] = len(table.nearest) + np.arange(len(unseen))
            nearest, likeness = _nearest(
                unseen, shapes_of(unseen, fonts), self.alphabet, self.shapes
            )
            table = _Table(
                rows, np.vstack([table.nearest, nearest]), np.vstack([table.likeness, likeness])
            )
        self._table = table
        return table.nearest[table.rows[symbols]], table.likeness[table.rows[symbols]]

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: array for name, array in vars(self).items() if name != "_table"}


def _nearest(
    characters: np.ndarray, shapes: np.ndarray, alphabet: np.ndarray, in_bytes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    count, others = min(_NEAREST, len(alphabet)), in_bytes.T / np.float32(_SCALE)
    nearest, likeness = [], []
    for start in range(0, len(characters), _ROWS_A_STEP):
        part = slice(start, start + _ROWS_A_STEP)
        # Rounded, so that a character's result does not depend on those that come with it.
        cosines = (shapes[part] @ others).round(3)
        cosines[characters[part, None] == alphabet] = -1
        best = np.argpartition(-cosines, count - 1)[:, :count]
        nearest.append(alphabet[best].astype(np.uint32))
        likeness.append(np.take_along_axis(cosines, best, axis=1))
    return np.vstack(nearest), np.vstack(likeness)
