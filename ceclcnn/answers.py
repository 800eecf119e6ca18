"""A model's answers as the columns that `predict` adds to a table."""

from collections.abc import Sequence

import numpy as np

from ceclcnn.model import Model
from ceclcnn.rules import names_of
from ceclcnn.text import normalised_spans

_SEPARATORS = (",", ";", "|", "\n")


def answer_columns(
    model: Model, texts: Sequence[str], *, count: int = 1, target_precision: float | None = None
) -> dict[str, np.ndarray]:
    """prediction, confidence, perhaps accepted, and then those of the `count` likeliest classes."""
    blocks = (each for _, each in model.probability_blocks(normalised_spans(texts)))
    parts = [_columns(model, each, count, target_precision) for each in blocks]
    none = _columns(model, np.empty((0, len(model.classes))), count, target_precision)
    return {name: np.concatenate([part[name] for part in (none, *parts)]) for name in none}


def separator_of(model: Model) -> str:
    """That of the training file, or else one that stands in no label."""
    unused = (each for each in _SEPARATORS if each not in "".join(model.labels))
    return model.provenance.columns.get("label_separator") or next(unused, "\t")


def _columns(
    model: Model, probabilities: np.ndarray, count: int, target_precision: float | None
) -> dict[str, np.ndarray]:
    answers, confidence = model.rule.decide(probabilities)
    columns = {"prediction": names_of(answers, model.labels, separator_of(model))}
    columns["confidence"] = confidence.round(4)
    if target_precision is not None:
        columns["accepted"] = model.accepts(confidence, target_precision)
    for rank in range(1, min(count, len(model.classes)) + 1) if count > 1 else ():
        best = np.arange(len(probabilities)), probabilities.argmax(axis=1)
        if rank > 1 or model.several_labels:  # otherwise the first is the prediction itself
            columns[f"prediction_{rank}"] = names_of(best[1], model.labels)
            columns[f"confidence_{rank}"] = probabilities[best].round(4)
        probabilities[best] = -1
    return columns
