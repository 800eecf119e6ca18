"""Scores of a model on labelled texts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.inference.model import Model, softmax
from ceclcnn.progress import tracked
from ceclcnn.spans import CODE_POINTS, Spans, code_points
from ceclcnn.windows import WINDOW, Examples

_CALIBRATION_BINS = 10
_MISTAKES = 12
_CHARACTERS_A_STEP = 200_000


@dataclass(frozen=True)
class Evaluation:
    labels: list[str]
    truth: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray

    @classmethod
    def of(cls, model: Model, examples: Examples) -> "Evaluation":
        if not len(examples):
            raise CeclcnnError("there are no test rows to evaluate on")
        predicted, confidence = [], []
        for block in tracked(list(examples.texts.blocks(_CHARACTERS_A_STEP)), "evaluating"):
            probabilities = softmax(model.scores(examples.texts[block]))
            predicted.append(probabilities.argmax(axis=1))
            confidence.append(probabilities.max(axis=1))
        return cls(model.labels, examples.labels, np.hstack(predicted), np.hstack(confidence))

    @property
    def correct(self) -> np.ndarray:
        return self.predicted == self.truth

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def macro_f1(self) -> float:
        """Over the classes that occur or are predicted."""
        return float(self.by_class()["f1"].mean())

    @property
    def calibration_error(self) -> float:
        """ECE: the mean gap between confidence and accuracy, over ten bins of equal width."""
        bins = np.minimum(self.confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, self.confidence - self.correct)).sum() / len(bins))

    def by_class(self) -> pd.DataFrame:
        actual, predicted, correct = (
            np.bincount(numbers, minlength=len(self.labels))
            for numbers in (self.truth, self.predicted, self.truth[self.correct])
        )
        table = {
            "label": self.labels,
            "texts": actual,
            "precision": correct / np.maximum(predicted, 1),
            "recall": correct / np.maximum(actual, 1),
            "f1": 2 * correct / np.maximum(actual + predicted, 1),
        }
        return pd.DataFrame(table)[actual + predicted > 0]

    def confusion(self) -> pd.DataFrame:
        """The columns actual, predicted and count, for the pairs that occur."""
        names = np.array(self.labels)
        pairs = pd.DataFrame({"actual": names[self.truth], "predicted": names[self.predicted]})
        return pairs.value_counts().sort_index().reset_index()


@dataclass(frozen=True)
class Comparison:
    """A model beside the baseline on the same test rows."""

    ours: Evaluation
    baseline: Evaluation
    scores: dict[str, float]

    def by_class(self) -> pd.DataFrame:
        theirs = self.baseline.by_class().drop(columns="texts").set_index("label")
        return self.ours.by_class().join(theirs.add_prefix("baseline_"), on="label").fillna(0)


def compare(model: Model, baseline: Model, corpus: pd.DataFrame) -> Comparison:
    ours, scores = score_on_test(model, corpus)
    theirs, their_scores = score_on_test(baseline, corpus)
    shared = [name for name in ("accuracy", "window_accuracy", "rare_accuracy") if name in scores]
    return Comparison(ours, theirs, scores | {f"baseline_{n}": their_scores[n] for n in shared})


def score_on_test(model: Model, corpus: pd.DataFrame) -> tuple[Evaluation, dict[str, float]]:
    """Evaluate on the test split. Figures past the first two are of windows, if there are any."""
    test = Examples.of(corpus[corpus["split"] == "test"], model.labels)
    whole = parts = Evaluation.of(model, test)
    scores = {"accuracy": whole.accuracy, "macro_f1": whole.macro_f1}
    if model.long_documents:
        test = test.windows()
        parts = Evaluation.of(model, test)
        scores["window_accuracy"] = parts.accuracy
    if model.reader:
        alone = Evaluation.of(replace(model, ngrams=None), test) if model.ngrams else parts
        scores["network_accuracy"] = alone.accuracy
    rare = rare_tenth(test.texts, corpus.loc[corpus["split"] == "train", "text"].tolist())
    scores["rare_accuracy"] = float(parts.correct[rare].mean())
    scores["calibration_error"] = parts.calibration_error
    return whole, {name: round(score, 4) for name, score in scores.items()}


def rare_tenth(texts: Spans, training_texts: list[str]) -> np.ndarray:
    """The tenth of `texts` whose rarest character is least frequent in training."""
    counts = np.bincount(code_points("".join(training_texts)), minlength=CODE_POINTS)
    rarest = np.minimum.reduceat(counts[texts.flat()], np.cumsum(texts.lengths) - texts.lengths)
    # Many texts tie, and corpora are often in class order, so ties go by lot.
    shuffled = np.random.default_rng(0).permutation(len(texts))
    return shuffled[np.argsort(rarest[shuffled], kind="stable")][: max(1, len(texts) // 10)]


def confident_mistakes(evaluation: Evaluation, corpus: pd.DataFrame) -> list[dict[str, Any]]:
    """The test texts that the model was surest of and got wrong; often the label is at fault."""
    test = corpus[corpus["split"] == "test"].assign(
        prediction=np.array(evaluation.labels)[evaluation.predicted],
        confidence=evaluation.confidence.round(4),
    )
    worst = test[~evaluation.correct].nlargest(_MISTAKES, "confidence")
    return worst.assign(text=worst["text"].str[:WINDOW]).to_dict("records")
