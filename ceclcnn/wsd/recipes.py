"""A learner by name, with the features that it reads and any settings that differ from its own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.decision_list import DecisionList
from ceclcnn.wsd.networks import MultilayerPerceptron, StackedDenoisingAutoencoder

DEFAULT_LEARNER = "svm"

# Each learner, and the features that it reads unless told otherwise.
LEARNERS: dict[str, tuple[Callable[[], BaseEstimator], str]] = {
    "ridge": (partial(RidgeClassifier, alpha=0.5), "weighted"),
    "sda": (StackedDenoisingAutoencoder, "weighted"),
    "svm": (partial(LinearSVC, C=1.0, max_iter=10_000), "weighted"),
    "mlp": (MultilayerPerceptron, "paper"),
    "naive-bayes": (partial(MultinomialNB, alpha=1.0), "paper"),
    "decision-list": (DecisionList, "paper"),
    "most-frequent": (DummyClassifier, "paper"),
}


@dataclass(frozen=True)
class Recipe:
    learner: str = DEFAULT_LEARNER
    features: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    unlabelled: bool = False
    """Pre-train on the word's unlabelled occurrences as well."""

    def __post_init__(self) -> None:
        if self.learner not in LEARNERS:
            raise CeclcnnError(
                f"there is no learner {self.learner!r}; choose from {', '.join(LEARNERS)}"
            )
        object.__setattr__(self, "features", self.features or LEARNERS[self.learner][1])

    def estimator(self, seed: int) -> BaseEstimator:
        estimator = LEARNERS[self.learner][0]()
        known = estimator.get_params()
        if unknown := sorted(set(self.settings) - set(known)):
            raise CeclcnnError(
                f"{self.learner} has no setting {unknown[0]!r}; it has {', '.join(known)}"
            )
        seeded = {"random_state": seed} if "random_state" in known else {}
        return estimator.set_params(**seeded | self.settings)
