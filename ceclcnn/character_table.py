"""What is worked out once a character, the first time that it turns up."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ceclcnn.limits import MAX_ALPHABET
from ceclcnn.spans import CODE_POINTS, alphabet_of, checked_alphabet

Arrays = Sequence[np.ndarray]
_SPARE_ROWS = 2048


class _Rows(NamedTuple):
    places: np.ndarray
    """Each code point's row, or 0 if it has none yet."""
    arrays: Arrays


class CharacterTable:
    """Arrays with a row a character. Row 0 is no character's, and the `known` ones come next.

    Rows are only added, each before its place is set, so threads read the table without a lock.
    """

    def __init__(self, known: np.ndarray, arrays: Arrays, *, expected: int = 0) -> None:
        """There is room for `expected` more. Far past that, the table starts afresh."""
        if any(len(array) != 1 + len(known) for array in arrays):
            raise ValueError("every character needs a row")
        self._start = known, arrays, expected
        self._lock = threading.Lock()
        self._rows, self._count = self._afresh()

    def __reduce__(self) -> tuple[object, ...]:
        return _new_table, self._start

    def __len__(self) -> int:
        return self._count

    def look_up(
        self, symbols: np.ndarray, work_out: Callable[[np.ndarray], Arrays]
    ) -> tuple[np.ndarray, Arrays]:
        """The symbols' rows, and the arrays. `work_out` gives the rows of new characters."""
        places, arrays = self._rows
        rows = places.take(symbols)
        if np.count_nonzero(rows) == len(rows):
            return rows, arrays
        with self._lock:
            known, _, expected = self._start
            if self._count > len(known) + expected + MAX_ALPHABET // 10:
                self._rows, self._count = self._afresh()
            new = checked_alphabet(alphabet_of(symbols[self._rows.places.take(symbols) == 0]))
            if len(new):
                self._add(new, work_out(new))
            return self._rows.places.take(symbols), self._rows.arrays

    def _afresh(self) -> tuple[_Rows, int]:
        known, arrays, expected = self._start
        places = np.zeros(CODE_POINTS, dtype=np.int32)
        places[known] = 1 + np.arange(len(known))
        return _Rows(places, _with_room(arrays, expected + _SPARE_ROWS)), 1 + len(known)

    def _add(self, characters: np.ndarray, added: Arrays) -> None:
        (places, arrays), first = self._rows, self._count
        if first + len(characters) > len(arrays[0]):
            room = len(characters) + first // 2
            places, arrays = places.copy(), _with_room([each[:first] for each in arrays], room)
        for array, rows in zip(arrays, added, strict=True):
            array[first : first + len(characters)] = rows
        places[characters] = first + np.arange(len(characters))
        self._rows, self._count = _Rows(places, arrays), first + len(characters)


def _new_table(known: np.ndarray, arrays: Arrays, expected: int) -> CharacterTable:
    return CharacterTable(known, arrays, expected=expected)


def _with_room(arrays: Arrays, rows: int) -> Arrays:
    """The room takes no memory until it is written to."""
    larger = [np.empty((len(array) + rows, *array.shape[1:]), array.dtype) for array in arrays]
    for array, copy in zip(arrays, larger, strict=True):
        copy[: len(array)] = array
    return larger
