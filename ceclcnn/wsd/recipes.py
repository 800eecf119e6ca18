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
from ceclcnn.wsd.features import FEATURE_SETS
from ceclcnn.wsd.networks import MultilayerPerceptron, StackedDenoisingAutoencoder

DEFAULT_LEARNER = "svm"
TARGETS_REVISION = 1
"""Raised when the same encoder would give targets other vectors. Studies encode again then."""


@dataclass(frozen=True)
class Learner:
    make: Callable[[], BaseEstimator]
    features: str
    """What it reads unless told otherwise."""
    revision: int
    """Raised when the same settings and features would train another model. Studies rerun then."""


LEARNERS = {
    "ridge": Learner(partial(RidgeClassifier, alpha=0.5), "weighted", revision=1),
    "sda": Learner(StackedDenoisingAutoencoder, "weighted", revision=1),
    "svm": Learner(partial(LinearSVC, C=1.0, max_iter=10_000), "weighted", revision=1),
    "mlp": Learner(MultilayerPerceptron, "paper", revision=1),
    "naive-bayes": Learner(partial(MultinomialNB, alpha=1.0), "paper", revision=1),
    "decision-list": Learner(DecisionList, "paper", revision=1),
    "most-frequent": Learner(DummyClassifier, "paper", revision=1),
}


@dataclass(frozen=True)
class Recipe:
    learner: str = DEFAULT_LEARNER
    features: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    unlabelled: bool = False
    """Pre-train on the word's unlabelled occurrences as well."""
    pretrained: str | None = None
    """An encoder's folder or Hugging Face name. Its vector of the target joins the features."""

    def __post_init__(self) -> None:
        if self.learner not in LEARNERS:
            raise CeclcnnError(
                f"there is no learner {self.learner!r}; choose from {', '.join(LEARNERS)}"
            )
        object.__setattr__(self, "features", self.features or LEARNERS[self.learner].features)
        if self.features not in FEATURE_SETS:
            raise CeclcnnError(
                f"there are no {self.features!r} features; choose from {', '.join(FEATURE_SETS)}"
            )
        if self.pretrained is not None and self.features != "weighted":
            able = [name for name, learner in LEARNERS.items() if learner.features == "weighted"]
            raise CeclcnnError(
                f"a pretrained encoder adds to the weighted features, and {self.learner} reads the "
                f"{self.features} ones; choose a learner from {', '.join(able)}"
            )

    @property
    def revision(self) -> int:
        return LEARNERS[self.learner].revision

    def estimator(self, seed: int = 0) -> BaseEstimator:
        estimator = LEARNERS[self.learner].make()
        known = estimator.get_params()
        if unknown := sorted(set(self.settings) - set(known)):
            raise CeclcnnError(
                f"{self.learner} has no setting {unknown[0]!r}; it has {', '.join(known)}"
            )
        seeded = {"random_state": seed} if "random_state" in known else {}
        return estimator.set_params(**seeded | self.settings)
