"""Chunk length, batch size and epochs, from a recipe's schedule and the training texts' lengths."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ceclcnn.recipes import Schedule
from ceclcnn.settings import Training
from ceclcnn.windows import LONGEST_TITLE, WINDOW, are_long_documents

_SMALLEST_BATCH = 16
_FEWEST_EPOCHS = 2
_MOST_PATIENT_EPOCHS = 500


@dataclass(frozen=True, kw_only=True)
class Plan:
    chunk: int
    batch_size: int
    epochs: int
    patience: int | None
    """If given, a run with validation rows ends when they stop improving, or at `most_epochs`."""
    most_epochs: int
    learning_rate: float
    weight_decay: float
    label_smoothing: float
    even_classes: bool
    """Sample every class equally often: an author who wrote more is no likelier to be asked for."""
    beginnings_only: bool
    """Cut each text to its first chunk."""

    def chunks_of(self, lengths: np.ndarray) -> np.ndarray:
        """How many chunks each text gives to an epoch: as many as cover what is read of it."""
        covering = np.maximum(1, -(-lengths // self.chunk))
        return np.ones_like(covering) if self.beginnings_only else covering


def make_plan(lengths: np.ndarray, schedule: Schedule, given: Training) -> Plan:
    long = are_long_documents(lengths)
    chunk = given.chunk or (WINDOW if long else _suited_chunk(lengths, schedule))
    strided_rate = schedule.strided_learning_rate if chunk > LONGEST_TITLE else None
    plan = Plan(
        chunk=chunk,
        batch_size=0,
        epochs=0,
        patience=given.patience,
        most_epochs=given.epochs or _MOST_PATIENT_EPOCHS,
        learning_rate=given.learning_rate or strided_rate or schedule.learning_rate,
        weight_decay=schedule.weight_decay,
        label_smoothing=schedule.label_smoothing,
        even_classes=long,
        beginnings_only=schedule.cuts_titles and chunk <= LONGEST_TITLE,
    )
    chunks = int(plan.chunks_of(lengths).sum())
    batch_size = min(chunks // schedule.steps_per_epoch, schedule.largest_batch)
    if schedule.batch_characters:
        batch_size = min(batch_size, schedule.batch_characters * chunks // int(lengths.sum()))
    # So the number of steps grows as the square root of the corpus.
    epochs = (schedule.long_epoch_budget if long else schedule.epoch_budget) / math.sqrt(chunks)
    return replace(
        plan,
        batch_size=min(chunks, given.batch_size or max(batch_size, _SMALLEST_BATCH)),
        epochs=given.epochs or int(np.clip(round(epochs), _FEWEST_EPOCHS, schedule.most_epochs)),
    )


def _suited_chunk(lengths: np.ndarray, schedule: Schedule) -> int:
    if schedule.title_chunk is None:
        return schedule.chunk
    typical = int(np.quantile(lengths, 0.75))
    if typical <= LONGEST_TITLE:
        return schedule.title_chunk if schedule.cuts_titles else max(schedule.title_chunk, typical)
    # The two strides of 3 read a multiple of 9 characters and would skip the rest.
    return min(schedule.chunk, 9 * math.ceil(typical / 9))
