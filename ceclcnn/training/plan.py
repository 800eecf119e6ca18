"""Chunk length, batch size and number of steps, from the lengths of the training texts alone."""

import math
from dataclasses import dataclass

import numpy as np

from ceclcnn.networks.clcnn import SHORTEST_STRIDED_CHUNK
from ceclcnn.networks.recurrent import cuts_titles
from ceclcnn.settings import Settings
from ceclcnn.windows import WINDOW, are_long_documents

_PAPER_BATCH, _PAPER_TITLE = 256, 12
_LIU_BATCH, _LIU_TITLE = 400, 10
_PLUS_BATCH_CHARACTERS = 16_384


@dataclass(frozen=True)
class Plan:
    chunk: int
    batch_size: int
    epochs: int
    steps_per_epoch: int
    learning_rate: float
    weight_decay: float
    label_smoothing: float
    even_classes: bool
    """Sample every class equally often: an author who wrote more is no likelier to be asked for."""
    beginnings_only: bool
    """Cut each text to its first chunk."""

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch


def make_plan(lengths: np.ndarray, settings: Settings) -> Plan:
    given, long = settings.training, are_long_documents(lengths)
    paper, liu = settings.model != "ceclcnn-plus", settings.model.startswith("liu-")
    chunk = given.chunk or (WINDOW if long else _paper_chunk(lengths, liu) if paper else 2 * WINDOW)
    beginnings_only = liu and cuts_titles(chunk)
    chunks = len(lengths) if beginnings_only else int(chunks_covering(lengths, chunk).sum())
    # Steps grow as the square root of the corpus. Random chunks of long documents never quite
    # repeat, so those bear more epochs.
    if paper:
        batch_size = min(chunks // 16, _LIU_BATCH if liu else _PAPER_BATCH)
        epochs = (4100 if long else 1600) / math.sqrt(chunks)
    else:
        # A step's cost is mostly its distinct glyphs, so large batches of titles come cheap.
        batch_size = min(chunks // 32, _PLUS_BATCH_CHARACTERS * chunks // int(lengths.sum()), 1024)
        epochs = (2400 if long else 4000) / math.sqrt(chunks)
    batch_size = min(chunks, given.batch_size or max(batch_size, 16))
    return Plan(
        chunk=chunk,
        batch_size=batch_size,
        epochs=given.epochs or int(np.clip(round(epochs), 2, 40 if paper else 25)),
        steps_per_epoch=math.ceil(chunks / batch_size),
        learning_rate=given.learning_rate or (_paper_rate(chunk, liu) if paper else 0.003),
        weight_decay=0.0 if paper else 0.05,
        label_smoothing=0.0 if paper else 0.1,
        even_classes=long,
        beginnings_only=beginnings_only,
    )


def chunks_covering(lengths: np.ndarray, chunk: int) -> np.ndarray:
    return np.maximum(1, -(-lengths // chunk))


def _paper_chunk(lengths: np.ndarray, liu: bool) -> int:
    typical = int(np.quantile(lengths, 0.75))
    if typical < SHORTEST_STRIDED_CHUNK:
        return _LIU_TITLE if liu else max(_PAPER_TITLE, typical)
    # The two strides of 3 read a multiple of 9 characters and would skip the rest.
    return min(WINDOW, 9 * math.ceil(typical / 9))


def _paper_rate(chunk: int, liu: bool) -> float:
    # The strided network learns many times slower at Adam's usual 0.001.
    return 0.0003 if chunk >= SHORTEST_STRIDED_CHUNK and not liu else 0.001
