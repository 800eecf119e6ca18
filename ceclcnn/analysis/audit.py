"""Rows whose label is likely wrong: those that a model trained on the other rows disagrees with."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ceclcnn.examples import Examples
from ceclcnn.model import Model
from ceclcnn.progress import log
from ceclcnn.rules import are_right, indicators, names_of
from ceclcnn.settings import Settings
from ceclcnn.sources.corpus import learnable
from ceclcnn.training.fit import Fit
from ceclcnn.training.held_out import corpora_of_folds
from ceclcnn.twins import stable_hashes


def audit(rows: pd.DataFrame, settings: Settings, *, folds: int) -> pd.DataFrame:
    """The columns id, text, label, prediction, confidence and label_probability, worst row first.

    `rows` has the columns id, text and label, or labels, and its ids are distinct. Of several
    labels, label_probability is that of the least likely one that was given or withheld.
    """
    # Twins are parted here, since a text's other copies are the best witnesses against its label.
    corpus = learnable(rows.filter(["id", "text", "label", "labels"]))
    corpus["unit"] = stable_hashes(corpus["id"])
    judged = pd.concat(
        block
        for part in corpora_of_folds(corpus, folds, settings.seed)
        for block in _judged(Fit(part, settings).model, part[part["split"] == "test"])
    )
    if len(unjudged := corpus[~corpus["id"].isin(judged["id"])]):
        log.warning(
            "%d rows could not be checked, as their class has no other row; the first is %s (%r)",
            len(unjudged), *unjudged.iloc[0][["id", "label"]],
        )  # fmt: skip
    suspects = rows[["id", "text"]].merge(judged, on="id")
    suspects = suspects[~suspects.pop("right")]
    log.info("the model disagrees with %d of %d labels", len(suspects), len(judged))
    # This found more swapped labels than the margin to the best class did.
    return suspects.sort_values("label_probability", kind="stable").round(4)


def _judged(model: Model, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    examples = Examples.of(rows, model.labels)
    for block, probabilities in model.probability_blocks(examples.texts):
        truth, (answers, confidence) = examples.labels[block], model.rule.decide(probabilities)
        withheld = 1 - probabilities if model.several_labels else 1
        own = np.where(indicators(truth, len(model.classes)), probabilities, withheld)
        yield rows.iloc[block][["id", "label"]].assign(
            prediction=names_of(answers, model.labels),
            confidence=confidence,
            label_probability=own.min(axis=1),
            right=are_right(answers, truth),
        )
