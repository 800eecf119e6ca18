"""A model's answers on labelled texts, and the scores that follow from them."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.examples import Examples
from ceclcnn.model import Model
from ceclcnn.probabilities import wilson_bound
from ceclcnn.progress import tracked
from ceclcnn.rules import are_right, names_of, totals

TARGET_PRECISIONS = (90, 95, 99)
_CALIBRATION_BINS = 10
_CHARACTERS_A_STEP = 200_000
_TWO_SIDED_95 = 1.96


@dataclass(frozen=True)
class Evaluation:
    labels: list[str]
    truth: np.ndarray
    predicted: np.ndarray
    """Both are answers as `ceclcnn.rules` has them."""
    answers: pd.DataFrame
    """A row a text: its `confidence` and `unit`; `seen`, whether the model learnt from a twin of
    it; and `proven`, the precision that it is accepted at."""

    @classmethod
    def of(cls, model: Model, examples: Examples) -> "Evaluation":
        if not len(examples):
            raise CeclcnnError("there are no test rows to evaluate on")
        blocks = tracked(list(examples.texts.blocks(_CHARACTERS_A_STEP)), "evaluating")
        best = [model.answers(examples.texts[block]) for block in blocks]
        predicted, confidence = map(np.concatenate, zip(*best, strict=True))
        answers = {"confidence": confidence, "unit": examples.units}
        answers["seen"] = np.isin(examples.twins, model.seen)
        if model.acceptance:
            answers["proven"] = model.acceptance.precision_at(confidence)
        return cls(model.labels, examples.labels, predicted, pd.DataFrame(answers))

    @classmethod
    def pooled(cls, parts: list["Evaluation"]) -> "Evaluation":
        return cls(
            parts[0].labels,
            np.concatenate([part.truth for part in parts]),
            np.concatenate([part.predicted for part in parts]),
            pd.concat([part.answers for part in parts], ignore_index=True),
        )

    def __getitem__(self, rows: np.ndarray) -> "Evaluation":
        return Evaluation(
            self.labels, self.truth[rows], self.predicted[rows], self.answers.iloc[rows]
        )

    @property
    def correct(self) -> np.ndarray:
        return are_right(self.predicted, self.truth)

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def macro_f1(self) -> float:
        """Over the classes that occur or are predicted."""
        return float(np.nan_to_num(self.by_class()["f1"].mean()))

    @property
    def micro_f1(self) -> float:
        actual, predicted, correct = map(np.sum, self._totals())
        return float(2 * correct / max(1, actual + predicted))

    @property
    def calibration_error(self) -> float:
        """ECE: the mean gap between confidence and accuracy, over ten bins of equal width."""
        confidence = self.answers["confidence"].to_numpy()
        bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, confidence - self.correct)).sum() / len(bins))

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the accuracy.

        Rows of one unit tend to be right or wrong together, and then count as fewer rows.
        """
        share, rows = self.accuracy, len(self.answers)
        if 0 < share < 1:
            variance = np.square(self._by_unit(self.correct - share)).sum() / rows**2
            effective = share * (1 - share) / max(variance, share * (1 - share) / rows)
        else:
            effective = rows**2 / np.square(self._by_unit(np.ones(rows))).sum()
        low, high = (wilson_bound(share, effective, z) for z in (-_TWO_SIDED_95, _TWO_SIDED_95))
        return float(low), float(high)

    def p_value_against(self, other: "Evaluation") -> float:
        """McNemar's test, by unit, that another model is as accurate on the same rows."""
        leads = self._by_unit(self.correct.astype(int) - other.correct)
        z = max(0, abs(leads.sum()) - 1) / math.sqrt(max(1, np.square(leads).sum()))
        return math.erfc(z / math.sqrt(2))

    def automation(self) -> dict[str, float]:
        """The share of rows accepted at each target precision, and how many of those are right."""
        scores = {}
        for target in TARGET_PRECISIONS if "proven" in self.answers else ():
            accepted = self.answers["proven"].to_numpy() >= target / 100
            scores[f"accepted_at_{target}"] = float(accepted.mean())
            if accepted.any():
                scores[f"precision_at_{target}"] = float(self.correct[accepted].mean())
        return scores

    def by_class(self) -> pd.DataFrame:
        actual, predicted, correct = self._totals()
        table = {
            "label": self.labels,
            "texts": actual,
            "precision": correct / np.maximum(predicted, 1),
            "recall": correct / np.maximum(actual, 1),
            "f1": 2 * correct / np.maximum(actual + predicted, 1),
        }
        return pd.DataFrame(table)[actual + predicted > 0]

    def confusion(self) -> pd.DataFrame:
        """The columns actual, predicted and count, for the pairs of answers that occur."""
        pairs = {"actual": self.named(self.truth), "predicted": self.named(self.predicted)}
        return pd.DataFrame(pairs).value_counts().sort_index().reset_index()

    def named(self, answers: np.ndarray) -> np.ndarray:
        return names_of(answers, self.labels)

    def _totals(self) -> list[np.ndarray]:
        """For each class: the texts that have it, that are said to, and both."""
        both = self.truth & self.predicted if self.truth.ndim == 2 else self.truth[self.correct]
        return [totals(each, len(self.labels)) for each in (self.truth, self.predicted, both)]

    def _by_unit(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(pd.factorize(self.answers["unit"])[0], values)
