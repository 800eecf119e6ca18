"""What a learner does: it tunes on held-out rows, scores them, and then learns from them too."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ceclcnn.examples import Examples
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.parts import part_named
from ceclcnn.recipes import TermRecipe
from ceclcnn.settings import Settings
from ceclcnn.spans import Spans
from ceclcnn.terms.term import WeightedTerm
from ceclcnn.training.checkpoint import Checkpoints


@dataclass(frozen=True)
class Fold:
    train: Examples
    """It has every class."""
    held_out: Examples
    """It may be empty. Long documents are already cut into windows."""


@dataclass(frozen=True, kw_only=True)
class Job:
    settings: Settings
    classes: int
    class_weights: np.ndarray
    """They are already part of the examples' weights."""
    examples: Examples
    """Every row of the folds, once."""
    folds: list[Fold]
    """One, or with few rows several."""
    long_documents: bool
    atlas: Atlas | None
    checkpoints: Checkpoints


class Learner(ABC):
    slow: ClassVar[bool] = False
    """As its term is."""
    prior_weights: list[float]
    """One for each array of `scores`: its weight, until held-out rows say otherwise."""

    def __init__(self, recipe: Any, job: Job) -> None:
        """Check the settings and find what is needed. All learners do so before any trains."""
        self.recipe, self.job = recipe, job
        self.history: list[dict[str, float]] = []

    @abstractmethod
    def tune(self) -> None:
        """Train on each fold, choosing any settings by its held-out rows."""

    @abstractmethod
    def scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        """(texts, classes) arrays that the fusion weighs, from what that fold has learnt."""

    @abstractmethod
    def learn(self, examples: Examples, new: np.ndarray, weights: np.ndarray) -> WeightedTerm:
        """The term that has learnt all `examples`, with the fusion's `weights` for its arrays.

        `new` marks those that the last fold, or the previous call, did not learn from. A later
        call leaves the returned term as it is.
        """


def learner_of(recipe: TermRecipe, job: Job) -> Learner:
    return part_named(recipe.kind, package=str(__package__), role="learner")(recipe, job)
