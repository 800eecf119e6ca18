"""The scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from ceclcnn.analysis.neighbors import NEIGHBORS, Neighbor, nearest_characters
from ceclcnn.errors import CeclcnnError
from ceclcnn.inference.explanation import Explanation, explain
from ceclcnn.inference.model import Label, Model
from ceclcnn.settings import Settings, settings_from
from ceclcnn.sources.corpus import build_corpus
from ceclcnn.training.fit import fit_model

_DEFAULT = Settings()


class Classifier(ClassifierMixin, BaseEstimator):
    """Classifies texts from the images of their characters. docs/python.md has the parameters.

    `fit` holds out a tenth of the texts, to choose the best epoch and to calibrate probabilities.
    `epochs`, `batch_size`, `chunk` and `learning_rate` suit themselves to the data when None.
    """

    def __init__(
        self,
        model: str = _DEFAULT.model,
        *,
        epochs: int | None = None,
        batch_size: int | None = None,
        chunk: int | None = None,
        learning_rate: float | None = None,
        wt_ratio: float = _DEFAULT.wt_ratio,
        wt_mode: str = _DEFAULT.wt_mode,
        re_prob: float = _DEFAULT.re_prob,
        fonts: Sequence[str | PathLike[str]] = _DEFAULT.fonts,
        device: str = _DEFAULT.training.device,
        precision: str = _DEFAULT.training.precision,
        random_state: int | np.random.RandomState | None = _DEFAULT.seed,
    ) -> None:
        self.model = model
        self.epochs = epochs
        self.batch_size = batch_size
        self.chunk = chunk
        self.learning_rate = learning_rate
        self.wt_ratio = wt_ratio
        self.wt_mode = wt_mode
        self.re_prob = re_prob
        self.fonts = fonts
        self.device = device
        self.precision = precision
        self.random_state = random_state

    def fit(
        self, X: Iterable[str], y: Iterable[Label], groups: Iterable[Any] | None = None
    ) -> Self:
        """Texts of one of the `groups` stay together when the validation tenth is drawn."""
        settings, texts = self._settings(), _texts(X)
        classes, numbers = _classes(_column(y, "y"))
        columns = {"text": texts, "label": np.array(list(map(str, classes)))[numbers]}
        if groups is not None:
            columns["group"] = _texts(_column(groups, "groups").astype("string"))
        if len(set(map(len, columns.values()))) > 1:
            counts = ", ".join(f"{len(values):,} {name}s" for name, values in columns.items())
            raise CeclcnnError(f"the inputs differ in length: {counts}")
        rows = pd.DataFrame({"id": range(len(texts)), **columns}, dtype=object)
        corpus = build_corpus(rows, seed=settings.seed, test_share=0)
        if textless := set(map(str, classes)) - set(corpus["label"].unique()):
            raise CeclcnnError(f"every text with the label {min(textless)!r} is empty")
        return self._holding(fit_model(corpus, settings, classes=classes))

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """(texts, classes), in the order of `classes_`."""
        return self._fitted().probabilities(_texts(X))

    def predict(self, X: Iterable[str]) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def explain(self, text: str) -> Explanation:
        if not isinstance(text, str):
            raise CeclcnnError(f"explain takes one string, not a {type(text).__name__}")
        return explain(self._fitted(), text)

    def neighbors(self, characters: str, count: int = NEIGHBORS) -> dict[str, list[Neighbor]]:
        return nearest_characters(self._fitted().glyph_reader(), characters, count=count)

    def save(self, path: str | PathLike[str]) -> None:
        self._fitted().save(Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Open a model saved by `save`, the command line or the pipeline."""
        model = Model.load(Path(path))
        options = model.settings.model_dump(exclude={"erasing"})
        training, seed = options.pop("training"), options.pop("seed")
        return cls(**options, **training, random_state=seed)._holding(model)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _settings(self) -> Settings:
        options = self.get_params()
        seed, fonts = options.pop("random_state"), options.pop("fonts")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        fonts = [fonts] if isinstance(fonts, str | PathLike) else fonts or ()
        return settings_from(**options, seed=int(seed), fonts=list(map(str, fonts)))

    def _holding(self, model: Model) -> Self:
        self.model_ = model
        # Strings stay objects: NumPy's own string type would pad every label to the longest.
        self.classes_ = np.array(model.classes, object if type(model.classes[0]) is str else None)
        return self

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self.model_


def _column(values: Any, name: str) -> pd.Series:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise CeclcnnError(f"{name} must be a list or column, not one {type(values).__name__}")
    if getattr(values, "ndim", 1) == 2:
        if values.shape[1] != 1:  # type: ignore[attr-defined]
            raise CeclcnnError(f"{name} has several columns; pass just one")
        values = np.asarray(values)[:, 0]
    return pd.Series(values.tolist() if hasattr(values, "tolist") else list(values), dtype=object)


def _texts(values: Any) -> list[str]:
    """A missing value is an empty text, and a number, as pandas makes of "2024", is its digits."""
    texts = _column(values, "X").fillna("").tolist()
    if set(map(type, texts)) - {str}:
        for position, text in enumerate(texts):
            if not isinstance(text, str | int | float | np.number):
                raise CeclcnnError(f"X[{position}] is a {type(text).__name__}, not a string")
        return list(map(str, texts))
    return texts


def _classes(labels: pd.Series) -> tuple[list[Label], np.ndarray]:
    if labels.isna().any():
        raise CeclcnnError(f"y[{labels.isna().idxmax()}] is missing; every text needs a label")
    kind = pd.api.types.infer_dtype(labels)
    if kind not in ("string", "integer", "boolean", "floating", "mixed-integer-float", "empty"):
        raise CeclcnnError(f"labels must be all strings, all numbers or all booleans, not {kind}")
    values = np.array(labels.tolist(), object if kind == "string" else None)
    if kind != "empty" and type_of_target(values) == "continuous":
        raise CeclcnnError("y holds fractions, which look like measurements, not classes")
    numbers, classes = pd.factorize(values, sort=True)
    return [str(c) if kind == "string" else c for c in classes.tolist()], numbers
