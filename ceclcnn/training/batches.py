"""Random chunks with random erasing and wildcards, each distinct glyph held once.

A batch depends only on the seed and the step's number, so a resumed run sees what an unbroken
one would, and every process of a distributed run can cut its share from the same batch.
"""

import numpy as np

from ceclcnn.glyphs.erasing import erase
from ceclcnn.networks.models import code_size
from ceclcnn.networks.network import Batch
from ceclcnn.settings import Settings
from ceclcnn.spans import CODE_POINTS, Spans
from ceclcnn.training.plan import Plan, chunks_covering
from ceclcnn.windows import Examples

# Occurrences of a glyph rarer than this in a batch are erased together or not at all, which
# leaves each one's chance as it is and spares the encoder a second image of most glyphs.
_FEWEST_ERASED_APART = 8


class Batches:
    """`images` are the glyphs of `alphabet`, which has every code point of the examples."""

    def __init__(
        self,
        examples: Examples,
        alphabet: np.ndarray,
        images: np.ndarray,
        plan: Plan,
        settings: Settings,
    ) -> None:
        if plan.beginnings_only:
            examples = Examples(examples.texts.cut(plan.chunk), examples.labels)
        self.examples, self.images, self.plan = examples, images, plan
        self.settings = settings.in_effect()
        # Applied a batch at a time, so that the corpus is held only once.
        self.rows = np.zeros(CODE_POINTS, dtype=np.min_scalar_type(len(alphabet)))
        self.rows[alphabet] = 1 + np.arange(len(alphabet))
        self._epoch, self._order = -1, np.empty(0, dtype=np.int64)

    def at(self, step: int, *, share: slice = slice(None)) -> Batch:
        epoch, position = divmod(step, self.plan.steps_per_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._texts_of_epoch(epoch)
        picked = self._order[position * self.plan.batch_size :][: self.plan.batch_size]
        rng = np.random.default_rng([self.settings.seed, 1, step])
        texts = self.examples.texts[picked]
        lengths = np.minimum(texts.lengths, self.plan.chunk)
        starts = texts.starts + rng.integers(0, texts.lengths - lengths + 1)
        chunks = Spans(texts.symbols, starts, lengths)[share].packed().translated(self.rows)
        return augment(chunks, self.examples.labels[picked[share]], self.images, self.settings, rng)

    def _texts_of_epoch(self, epoch: int) -> np.ndarray:
        rng = np.random.default_rng([self.settings.seed, 0, epoch])
        chunks = chunks_covering(self.examples.texts.lengths, self.plan.chunk)
        total = self.plan.steps_per_epoch * self.plan.batch_size
        if not self.plan.even_classes:
            return np.resize(rng.permutation(np.repeat(np.arange(len(chunks)), chunks)), total)
        weights = chunks / np.bincount(self.examples.labels, chunks)[self.examples.labels]
        return rng.choice(len(chunks), total, p=weights / weights.sum())


def augment(
    chunks: Spans,
    labels: np.ndarray,
    images: np.ndarray,
    settings: Settings,
    rng: np.random.Generator,
) -> Batch:
    """Symbol `i` of `chunks` stands for `images[i - 1]`."""
    glyphs = chunks.flat().astype(np.int64)
    counts = np.bincount(glyphs)
    own_draw, shared_draw = rng.random(len(glyphs)), rng.random(len(counts))[glyphs]
    draws = np.where(counts[glyphs] >= _FEWEST_ERASED_APART, own_draw, shared_draw)
    variants = 2 * glyphs + (draws < settings.re_prob)

    kept = 1 - settings.wt_ratio
    if settings.wt_mode == "character":
        shown, gain = rng.random(len(glyphs)) < kept, np.array(1 / kept)
        shown[0] |= not shown.any()  # the encoder's batch norm needs at least one image
    else:
        shown = np.ones(len(glyphs), dtype=bool)
        elements = len(glyphs), code_size(settings.model)
        gain = (rng.random(elements, dtype=np.float32) < kept) / kept

    needed, rows = np.unique(variants[shown], return_inverse=True)
    symbols = np.zeros(len(glyphs), dtype=np.int64)
    symbols[shown] = rows + 1
    characters, erased = needed // 2 - 1, needed % 2 == 1
    batch_images = images[characters]
    batch_images[erased] = erase(batch_images[erased], settings.erasing, rng)
    spans = Spans(symbols, np.cumsum(chunks.lengths) - chunks.lengths, chunks.lengths)
    return Batch(batch_images, characters, spans, labels, gain.astype(np.float32))
