"""What the training text as a whole says about each lemma, whatever the word being judged.

A word has about a hundred instances, so most lemmas round a new one were never seen beside it.
Vectors learned from all the words' contexts let similar lemmas stand in for each other.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ceclcnn.wsd.analysis import Context

_MIN_COUNT = 3
_MAX_LEMMAS = 50_000
_NEIGHBOUR_LEMMAS = 2_000
_TOPIC_WIDTH = 100
_USAGE_WIDTH = 64


@dataclass
class Lexicon:
    contexts: int
    counts: dict[str, int]
    """How many contexts hold each content lemma. Those in just one are left out."""
    piece_counts: dict[str, int]
    lemmas: list[str]
    topics: np.ndarray
    """(lemmas + 1, width): close for lemmas of the same passages. The last row, of zeros, is
    for unknown lemmas."""
    usage: np.ndarray
    """Likewise, close for lemmas with the same neighbours: a soft part of speech and thesaurus."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {lemma: row for row, lemma in enumerate(self.lemmas)}

    def rows(self, lemmas: Sequence[str]) -> list[int]:
        return [self._rows.get(lemma, -1) for lemma in lemmas]

    def idf(self, lemma: str) -> float:
        return math.log((self.contexts + 1) / self.counts.get(lemma, 1))

    def piece_idf(self, piece: str) -> float:
        return math.log((self.contexts + 1) / self.piece_counts.get(piece, 1))


def pieces(lemma: str, language: str) -> Sequence[str]:
    """The parts that relatives of a lemma share: each character, or the first four letters."""
    return lemma if language == "ja" else [lemma[:4]]


def learn_lexicon(contexts: list[Context], language: str) -> Lexicon:
    counts = Counter(lemma for context in contexts for lemma in context.content_lemmas)
    piece_counts = Counter(
        piece
        for context in contexts
        for piece in dict.fromkeys(
            piece
            for token in context.before + context.after
            if token.is_content
            for piece in pieces(token.lemma, language)
        )
    )
    running = [
        token.lemma
        for context in contexts
        for token in (*context.before[::-1], *context.target, *context.after, *context.elsewhere)
    ]
    commonest = Counter(running).most_common(_MAX_LEMMAS)
    lemmas = [lemma for lemma, count in commonest if count >= _MIN_COUNT]
    unset = np.empty((0, 0))
    lexicon = Lexicon(
        len(contexts), _repeated(counts), _repeated(piece_counts), lemmas, unset, unset
    )
    lexicon.topics = _vectors(_lemmas_by_context(contexts, lexicon), _TOPIC_WIDTH, power=0)
    neighbours = _lemmas_by_neighbour(np.array(lexicon.rows(running), dtype=int), len(lemmas))
    lexicon.usage = _vectors(neighbours, _USAGE_WIDTH, power=0.5)
    return lexicon


def _repeated(counts: Counter[str]) -> dict[str, int]:
    return {name: count for name, count in counts.items() if count > 1}


def _lemmas_by_context(contexts: list[Context], lexicon: Lexicon) -> sparse.csr_array:
    """TF-IDF, as in latent semantic analysis."""
    found = [np.array(lexicon.rows(context.content_lemmas), dtype=int) for context in contexts]
    found = [rows[rows >= 0] for rows in found]
    idf = np.array([lexicon.idf(lemma) for lemma in lexicon.lemmas])
    values = np.concatenate([idf[rows] / np.linalg.norm(idf[rows]) for rows in found])
    columns = np.repeat(np.arange(len(found)), [len(rows) for rows in found])
    shape = (len(lexicon.lemmas), len(contexts))
    return sparse.csr_array((values, (np.concatenate(found), columns)), shape=shape)


def _lemmas_by_neighbour(running: np.ndarray, size: int) -> sparse.csr_array:
    """Positive pointwise mutual information with the common lemmas one and two places away."""
    if size == 0:
        return sparse.csr_array((0, 0))
    blocks = []
    for offset in (-2, -1, 1, 2):
        neighbour = np.roll(running, offset)
        known = (running >= 0) & (neighbour >= 0)
        pairs = (np.ones(known.sum()), (running[known], neighbour[known]))
        blocks.append(sparse.csr_array(pairs, shape=(size, size))[:, :_NEIGHBOUR_LEMMAS])
    table = sparse.hstack(blocks).tocoo()
    # The power damps PMI's liking for rare neighbours (Levy, Goldberg and Dagan 2015).
    totals, shares = table.sum(axis=1), table.sum(axis=0) ** 0.75
    expected = totals[table.row] * shares[table.col] / shares.sum()
    table.data = np.maximum(np.log(table.data / expected), 0)
    return normalize(table.tocsr())


def _vectors(table: sparse.csr_array, width: int, *, power: float) -> np.ndarray:
    vectors = np.zeros((table.shape[0] + 1, min(width, *table.shape)), dtype=np.float16)
    if table.count_nonzero():
        left, values, _ = randomized_svd(
            table.astype(np.float32), vectors.shape[1], n_iter=3, random_state=0
        )
        # Rounding noise in an empty row or a spare direction must not be scaled up to length 1.
        left[table.sum(axis=1) == 0] = 0
        vectors[:-1] = normalize(left * values**power * (values > 1e-4 * values[0]))
    return vectors
