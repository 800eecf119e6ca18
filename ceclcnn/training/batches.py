"""Random chunks with random erasing and wildcards, each distinct glyph held once.

A batch depends only on the seed and the step's number, so a resumed run sees what an unbroken
one would, and every process of a distributed run can cut its share from the same batch.
"""

import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from ceclcnn.examples import Examples
from ceclcnn.glyphs.erasing import erase
from ceclcnn.networks.network import Batch
from ceclcnn.settings import Settings
from ceclcnn.spans import CODE_POINTS, Spans
from ceclcnn.training.plan import Plan

# Occurrences of a glyph rarer than this in a batch are erased together or not at all, which
# leaves each one's chance as it is and spares the encoder a second image of most glyphs.
_FEWEST_ERASED_APART = 8


@dataclass(frozen=True)
class Augmentation:
    images: np.ndarray
    settings: Settings
    code_size: int

    def of(self, chunks: Spans, rng: np.random.Generator) -> Batch:
        """`chunks` are packed, and their symbol `i` stands for `images[i - 1]`."""
        glyphs, settings = chunks.symbols.astype(np.int64), self.settings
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
            gain = (rng.random((len(glyphs), self.code_size), dtype=np.float32) < kept) / kept

        needed, rows = np.unique(variants[shown], return_inverse=True)
        symbols = np.zeros(len(glyphs), dtype=np.int64)
        symbols[shown] = rows + 1
        characters, erased = needed // 2 - 1, needed % 2 == 1
        images = self.images[characters]
        images[erased] = erase(images[erased], settings.erasing, rng)
        return Batch(images, characters, replace(chunks, symbols=symbols), gain.astype(np.float32))


class Batches:
    """An epoch takes `chunks[i]` chunks from text `i`. `alphabet` names the images."""

    def __init__(
        self,
        examples: Examples,
        chunks: np.ndarray,
        alphabet: np.ndarray,
        plan: Plan,
        augmentation: Augmentation,
    ) -> None:
        if plan.beginnings_only:
            examples = replace(examples, texts=examples.texts.cut(plan.chunk))
        self.examples, self.chunks, self.plan = examples[chunks > 0], chunks[chunks > 0], plan
        self.augmentation, self.seed = augmentation, augmentation.settings.seed
        self.steps_per_epoch = math.ceil(chunks.sum() / plan.batch_size)
        self.steps = plan.epochs * self.steps_per_epoch
        # Applied a batch at a time, so that the corpus is held only once.
        self.rows = np.zeros(CODE_POINTS, dtype=np.min_scalar_type(len(alphabet)))
        self.rows[alphabet] = 1 + np.arange(len(alphabet))
        self._order = -1, np.empty(0, dtype=np.int64)

    def at(self, step: int, *, share: slice = slice(None)) -> tuple[Batch, Examples]:
        """The batch, and the examples that its chunks are from."""
        epoch, position = divmod(step, self.steps_per_epoch)
        known, order = self._order  # read once, since several threads may be making batches
        if epoch != known:
            order = self._texts_of_epoch(epoch)
            self._order = epoch, order
        size, rng = self.plan.batch_size, np.random.default_rng([self.seed, 1, step])
        picked = self.examples[order[position * size :][:size]]
        chunks = picked.texts.cut(self.plan.chunk)
        starts = chunks.starts + rng.integers(0, picked.texts.lengths - chunks.lengths + 1)
        own = replace(chunks, starts=starts)[share].packed().translated(self.rows)
        return self.augmentation.of(own, rng), picked[share]

    def ahead(self, first: int, *, share: slice, threads: int) -> Iterator[tuple[Batch, Examples]]:
        """The batches from step `first` on, which `threads` make while earlier ones are learnt."""
        with ThreadPoolExecutor(threads) as pool:
            futures = (pool.submit(self.at, step, share=share) for step in count(first))
            coming = deque(islice(futures, threads))
            for future in futures:
                coming.append(future)
                yield coming.popleft().result()

    def _texts_of_epoch(self, epoch: int) -> np.ndarray:
        rng, chunks = np.random.default_rng([self.seed, 0, epoch]), self.chunks
        total = self.steps_per_epoch * self.plan.batch_size
        if not self.plan.even_classes:
            return np.resize(rng.permutation(np.repeat(np.arange(len(chunks)), chunks)), total)
        weights = chunks / np.bincount(self.examples.strata, chunks)[self.examples.strata]
        return rng.choice(len(chunks), total, p=weights / weights.sum())
