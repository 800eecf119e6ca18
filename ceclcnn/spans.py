"""Many texts as slices of one integer array, so that no later step loops over characters."""

import codecs
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_ALPHABET

CODE_POINTS = 0x110000
_SYMBOLS_A_STEP = 1_000_000


@dataclass(frozen=True)
class Spans:
    """Text `i` is `symbols[starts[i] : starts[i] + lengths[i]]`; selections share `symbols`.

    A symbol is a code point, or a character's row in some table.
    """

    symbols: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Spans":
        lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
        return cls(code_points("".join(texts)), np.add.accumulate(lengths) - lengths, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, selection: slice | np.ndarray) -> "Spans":
        return Spans(self.symbols, self.starts[selection], self.lengths[selection])

    @property
    def size(self) -> int:
        """How many symbols the texts have in all."""
        return int(self.lengths.sum())

    @property
    def longest(self) -> int:
        return int(self.lengths[self.lengths.argmax()]) if len(self.lengths) else 0

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """As compiled loops take them."""
        return self.symbols, self.starts, self.lengths

    def translated(self, table: np.ndarray) -> "Spans":
        return replace(self, symbols=table[self.symbols])

    def cut(self, longest: int) -> "Spans":
        return replace(self, lengths=np.minimum(self.lengths, longest))

    def flat(self) -> np.ndarray:
        """The texts' symbols, end to end."""
        return self.symbols[np.repeat(self.starts, self.lengths) + count_up(self.lengths)]

    def packed(self) -> "Spans":
        """The texts end to end, with no other symbols. They are copied only if need be."""
        if len(self) == 1 and self.lengths[0] == len(self.symbols):
            return self
        starts = self.lengths.cumsum() - self.lengths
        if len(self) and np.array_equal(starts, self.starts - self.starts[0]):
            return self.trimmed()
        return Spans(self.flat(), starts, self.lengths)

    def trimmed(self) -> "Spans":
        """The same texts, without the symbols before the first and after the last. No copy."""
        first, stop = self.starts.min(), (self.starts + self.lengths).max()
        return Spans(self.symbols[first:stop], self.starts - first, self.lengths)

    def strings(self) -> list[str]:
        """The texts, if the symbols are code points."""
        ends = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return [self.symbols[start:stop].tobytes().decode("utf-32-le") for start, stop in ends]

    def padded(self, width: int) -> np.ndarray:
        """A (texts, width) array of the texts' first symbols, filled up with 0."""
        columns = np.arange(width)
        inside = columns < self.lengths[:, None]
        padded = np.zeros(inside.shape, dtype=np.int64)
        padded[inside] = self.symbols[(self.starts[:, None] + columns)[inside]]
        return padded

    def pieces(self, longest: int) -> tuple["Spans", np.ndarray]:
        """Cut each text into equal pieces of at most `longest`; also say which text each is of."""
        if self.longest <= longest:
            return self, np.arange(len(self))
        counts = np.maximum(1, -(-self.lengths // longest))
        owners, ranks = np.repeat(np.arange(len(self)), counts), count_up(counts)
        firsts = ranks * self.lengths[owners] // counts[owners]
        lasts = (ranks + 1) * self.lengths[owners] // counts[owners]
        return Spans(self.symbols, self.starts[owners] + firsts, lasts - firsts), owners

    def windows(self, width: int) -> tuple["Spans", np.ndarray]:
        """Consecutive full windows and the text each is of. A shorter text is one window."""
        counts = np.maximum(1, self.lengths // width)
        owners = np.repeat(np.arange(len(self)), counts)
        starts = self.starts[owners] + count_up(counts) * width
        return Spans(self.symbols, starts, np.minimum(self.lengths[owners], width)), owners

    def alphabet(self) -> np.ndarray:
        """The distinct symbols of these texts, in order."""
        return np.flatnonzero(self.counts())

    def counts(self) -> np.ndarray:
        """How often each code point occurs."""
        counts = np.zeros(CODE_POINTS, dtype=np.int64)
        for part in self.parts():
            counts += np.bincount(part.flat(), minlength=CODE_POINTS)
        return counts

    def checksum(self) -> np.ndarray:
        return np.array([zlib.crc32(part.flat().data) for part in self.parts()])

    def parts(self) -> Iterator["Spans"]:
        """All the text, a little at a time. Only a very long text is cut."""
        pieces, _ = self.pieces(_SYMBOLS_A_STEP)
        return (pieces[block] for block in pieces.blocks(_SYMBOLS_A_STEP))

    def blocks(self, symbols: int, *, overhead: int = 1) -> Iterator[slice]:
        """Runs of whole texts with about this many symbols, which bound a step's memory.

        Each text counts for `overhead` symbols more than it has.
        """
        if len(self) == 1:
            return iter([slice(0, 1)])
        block_of = np.cumsum(self.lengths + overhead) // symbols
        edges = [0, *(np.flatnonzero(np.diff(block_of)) + 1).tolist(), len(self)]
        return (slice(a, b) for a, b in pairwise(edges) if b > a)

    def scoring_blocks(self, classes: int) -> Iterator[slice]:
        """Blocks whose symbols, and whose (texts, classes) scores, take little memory."""
        return self.blocks(_SYMBOLS_A_STEP, overhead=classes)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], dtype=np.uint32)


def alphabet_of(symbols: np.ndarray) -> np.ndarray:
    """The distinct code points among `symbols`, in order, without sorting a copy of the text."""
    present = np.zeros(int(symbols.max(initial=0)) + 1, dtype=bool)
    present[symbols] = True
    return np.flatnonzero(present)


def checked_alphabet(alphabet: np.ndarray) -> np.ndarray:
    if len(alphabet) > MAX_ALPHABET:
        raise CeclcnnError(
            f"the text has {len(alphabet):,} different characters and the limit is "
            f"{MAX_ALPHABET:,}; is it really text?"
        )
    return alphabet


def count_up(counts: np.ndarray) -> np.ndarray:
    """[2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def mean_by_owner(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Average the rows of `values` over each run of equal `owners`, as `Spans.pieces` gives."""
    if len(owners) == 0 or owners[-1] == len(owners) - 1:
        return values
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    sums = np.add.reduceat(values, firsts, dtype=np.float64)
    return (sums / np.bincount(owners)[:, None]).astype(values.dtype)
