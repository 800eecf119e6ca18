"""From a corpus table to a trained model, for the stages, the command and the estimator alike.

1. Each term's learner trains on the train split and tunes on the val split. With few rows, each
   third of the two is held out in turn instead.
2. The held-out rows set the terms' weights and calibrate their sum.
3. The learners then take in the held-out rows too. Test rows stay unread, unless asked for.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.examples import Examples
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.fonts import Font
from ceclcnn.model import Model, Provenance
from ceclcnn.reading.reading import Reading
from ceclcnn.recipes import BASELINE
from ceclcnn.rules import totals
from ceclcnn.schema import Label
from ceclcnn.settings import Settings
from ceclcnn.sources.corpus import labels_in
from ceclcnn.sources.splits import draw_folds, scorable
from ceclcnn.training.calibrating import calibrate
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.learners.learner import Fold, Job, learner_of
from ceclcnn.training.reading import as_learnt, choose_reading, knowing
from ceclcnn.windows import WINDOW, are_long_documents

_FOLDS = 3
_ENOUGH_VALIDATION_ROWS = 300
_ENOUGH_OF_A_WEIGHTED_CLASS = 10
_MOST_WINDOWS_TO_CROSS_VALIDATE = 3000
# A class that is given no weight at all is still a class, with a share that has a logarithm.
_LEAST_CLASS_WEIGHT = 1e-6


class Fit:
    """`model` has learnt the train and val splits.

    `classes` gives the labels' order and type, where they are not simply the sorted strings.
    """

    def __init__(
        self,
        corpus: pd.DataFrame,
        settings: Settings,
        *,
        classes: list[Label] | None = None,
        atlas: Atlas | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> None:
        rows = corpus[corpus["split"] != "test"]
        self.settings, self.classes = (
            settings,
            classes or [*labels_in(corpus if "labels" in rows else rows)],
        )
        examples, class_weights = self._weighted(rows)
        self.reading = Reading()
        if settings.recipe.reads_variants:
            fonts = [Font.read(name) for name in settings.fonts]
            self.reading = choose_reading(examples, len(self.classes), fonts)
        examples = as_learnt(self.reading, examples)
        self.long_documents = are_long_documents(examples.texts.lengths)
        held_out = self._held_out(rows, examples)
        whole = [examples[scorable(rows, mask)] for mask in held_out]
        del corpus, rows  # if the caller has not kept them either, only the code points are held

        job = Job(
            settings=settings,
            classes=len(self.classes),
            class_weights=class_weights,
            examples=examples,
            folds=[
                # A handful of works could not tell one epoch or setting from another.
                Fold(examples[~mask], texts.windows() if self.long_documents else texts)
                for mask, texts in zip(held_out, whole, strict=True)
            ],
            long_documents=self.long_documents,
            atlas=atlas,
            checkpoints=checkpoints or Checkpoints(),
        )
        self._learners = [learner_of(term, job) for term in settings.recipe.terms]
        for learner in self._learners:
            learner.tune()
        self._calibrated = calibrate(self._learners, job, whole)
        self.model = self._learn(examples, new=held_out[-1])

    def with_test_rows(self, corpus: pd.DataFrame) -> Model:
        """The model once it has learnt the same corpus's test split too. Call it only once."""
        examples, _ = self._weighted(corpus)
        return self._learn(
            as_learnt(self.reading, examples), new=(corpus["split"] == "test").to_numpy()
        )

    def _weighted(self, rows: pd.DataFrame) -> tuple[Examples, np.ndarray]:
        """The rows as examples, and the class weights that have gone into their weights."""
        labels = list(map(str, self.classes))
        examples = Examples.of(rows, labels)
        class_weights = _class_weights(examples, labels, self.settings)
        weights = examples.weights * class_weights[examples.strata]
        return replace(examples, weights=weights / weights.mean()), class_weights

    def _held_out(self, rows: pd.DataFrame, examples: Examples) -> list[np.ndarray]:
        """Which rows each fold holds out."""
        validation = (rows["split"] == "val").to_numpy()
        of_class = totals(examples.labels[validation], len(self.classes))
        windows = np.maximum(1, examples.texts.lengths // WINDOW).sum()
        few = (
            validation.sum() < _ENOUGH_VALIDATION_ROWS and windows < _MOST_WINDOWS_TO_CROSS_VALIDATE
        )
        rare = self.settings.class_weight and of_class.min() < _ENOUGH_OF_A_WEIGHTED_CLASS
        if not (self.settings.recipe.cross_validates and (few or rare)):
            return [validation]
        folds = draw_folds(rows, _FOLDS, self.settings.seed)
        return [folds == number for number in range(_FOLDS) if number in folds] or [validation]

    def _learn(self, examples: Examples, *, new: np.ndarray) -> Model:
        weighted = zip(self._learners, self._calibrated.weights, strict=True)
        return Model(
            classes=self.classes,
            reading=knowing(self.reading, examples),
            rule=self._calibrated.rule,
            terms=[learner.learn(examples, new, weights) for learner, weights in weighted],
            calibration=self._calibrated.calibration_for(examples),
            cascade=self._calibrated.cascade,
            acceptance=self._calibrated.acceptance,
            long_documents=self.long_documents,
            provenance=Provenance(
                settings=self.settings.record(),
                revision=self.settings.recipe.revision,
                history=next((each.history for each in self._learners if each.history), []),
                rows=len(examples),
            ),
            seen=np.unique(examples.twins),
        )


def baseline_settings(settings: Settings) -> Settings:
    """The yardstick gets the same class weights as the model that it is set beside."""
    return Settings(BASELINE, class_weight=settings.class_weight)


def _class_weights(examples: Examples, labels: list[str], settings: Settings) -> np.ndarray:
    if settings.class_weight and examples.several_labels:
        raise CeclcnnError(
            "class_weight is for one label a text. With several, each label already gets the "
            "threshold that suits its rarity; leave it out"
        )
    if settings.class_weight == "balanced":
        return 1 / np.bincount(examples.labels, examples.weights)
    given = settings.class_weight or {}
    # As in scikit-learn, a name too many is a mistake only if some class then has none.
    if (unknown := set(given) - set(labels)) and set(labels) - set(given):
        raise CeclcnnError(f"class_weight names {min(unknown)!r}, which is no row's label")
    return np.array([given.get(label, 1.0) for label in labels]).clip(min=_LEAST_CLASS_WEIGHT)
