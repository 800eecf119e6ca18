"""The scikit-learn estimator."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ceclcnn.analysis.explanation import Explanation, explain
from ceclcnn.analysis.neighbors import NEIGHBORS, Neighbor, character_codes, nearest_characters
from ceclcnn.errors import CeclcnnError
from ceclcnn.estimator_inputs import labelled_rows, texts_of
from ceclcnn.model import Model
from ceclcnn.schema import Label
from ceclcnn.settings import General, NetworkSizes, Settings, Training, settings_from
from ceclcnn.text import normalised_spans


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, BaseEstimator, General, Training, NetworkSizes):
    """Classifies texts from the images of their characters. docs/python.md has the parameters.

    `fit` first holds some texts out, to choose settings and to calibrate probabilities, and then
    learns from those too.
    """

    random_state: int | np.random.RandomState | None = Settings.seed

    def fit(
        self,
        X: Iterable[str],
        y: Iterable[Label] | Iterable[Iterable[int]],
        sample_weight: Iterable[float] | None = None,
        groups: Iterable[Any] | None = None,
    ) -> Self:
        """Texts of one of the `groups` are held out together."""
        # Here, so that a program that only predicts starts sooner.
        from ceclcnn.sources.corpus import build_corpus
        from ceclcnn.training.fit import Fit

        rows, classes = labelled_rows(X, y, sample_weight, groups)
        settings = self._settings(classes)
        corpus = build_corpus(rows, seed=settings.seed, test_share=0)
        textless = set(map(str, classes)) - set(corpus["label"].unique())
        if textless and "labels" not in corpus:
            raise CeclcnnError(f"every text with the label {min(textless)!r} is empty")
        return self._holding(Fit(corpus, settings, classes=classes).model)

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """(texts, classes), in the order of `classes_`."""
        return self._fitted().probabilities(texts_of(X))

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """Labels or, if `fit` was given a matrix of 0 and 1, such a matrix."""
        answers, _ = self._fitted().answers(normalised_spans(texts_of(X)))
        return answers.astype(int) if answers.ndim == 2 else self.classes_[answers]

    def accepts(self, X: Iterable[str], target_precision: float) -> np.ndarray:
        """Which predictions to act on, so that at least this share of those is right."""
        model = self._fitted()
        _, confidences = model.answers(normalised_spans(texts_of(X)))
        return model.accepts(confidences, target_precision)

    def explain(self, text: str, label: Label | None = None) -> Explanation:
        return explain(self._fitted(), _one_string(text, "explain"), label)

    def neighbors(self, characters: str, count: int = NEIGHBORS) -> dict[str, list[Neighbor]]:
        space = self._fitted().required_code_space()
        return nearest_characters(space, _one_string(characters, "neighbors"), count=count)

    def character_codes(self, characters: str) -> np.ndarray:
        """(characters, code size), whether training saw them or not."""
        space = self._fitted().required_code_space()
        return character_codes(space, _one_string(characters, "character_codes"))

    def save(self, path: str | PathLike[str]) -> None:
        self._fitted().save(Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str], device: str | None = None) -> Self:
        """Open a model saved by `save`, the command line or the pipeline."""
        model = Model.load(Path(path), device)
        recorded = model.provenance.settings
        options = {key.name: recorded[key.name] for key in fields(cls) if key.name in recorded}
        options |= {"fonts": tuple(recorded["fonts"]), "random_state": recorded["seed"]}
        options["device"] = device or model.default_device
        return cls(**options)._holding(model)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

    def _settings(self, classes: list[Label]) -> Settings:
        options = self.get_params()
        seed, fonts = options.pop("random_state"), options.pop("fonts")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        fonts = [fonts] if isinstance(fonts, str | PathLike) else fonts or ()
        if isinstance(self.pretrained, PathLike):
            options["pretrained"] = str(self.pretrained)
        if isinstance(self.class_weight, dict):
            own = {label: label for label in classes}  # so that 1 finds the class 1.0, or True
            weights = self.class_weight.items()
            options["class_weight"] = {str(own.get(label, label)): w for label, w in weights}
        return settings_from(**options, seed=int(seed), fonts=list(map(str, fonts)))

    def _holding(self, model: Model) -> Self:
        self.model_ = model
        # Strings stay objects: NumPy's own string type would pad every label to the longest.
        self.classes_ = np.array(model.classes, object if type(model.classes[0]) is str else None)
        return self

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):  # scikit-learn's own check takes as long as a prediction
            check_is_fitted(self)
        self.model_.run_on(self.device)
        return self.model_


def _one_string(value: object, method: str) -> str:
    if not isinstance(value, str):
        raise CeclcnnError(f"{method} takes one string, not a {type(value).__name__}")
    return value
