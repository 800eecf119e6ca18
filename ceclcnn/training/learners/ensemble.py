"""An ensemble's members are trained one after another, each as it would be alone."""

import numpy as np

from ceclcnn.errors import CeclcnnError
from ceclcnn.examples import Examples
from ceclcnn.recipes import EnsembleRecipe
from ceclcnn.spans import Spans
from ceclcnn.terms.ensemble import EnsembleTerm, log_mean_softmax
from ceclcnn.terms.term import WeightedTerm
from ceclcnn.training.learners.learner import Job, Learner, learner_of


class EnsembleLearner(Learner):
    def __init__(self, recipe: EnsembleRecipe, job: Job) -> None:
        super().__init__(recipe, job)
        if job.examples.several_labels:
            raise CeclcnnError(
                f"{job.settings.model} learns one label a text; choose another model"
            )
        self.prior_weights = [1.0]
        self.members = [learner_of(member, job) for member in recipe.members]

    def tune(self) -> None:
        for member in self.members:
            member.tune()
        self.history = self.members[0].history

    def scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        return [log_mean_softmax([member.scores(fold, texts)[0] for member in self.members])]

    def learn(self, examples: Examples, new: np.ndarray, weights: np.ndarray) -> WeightedTerm:
        members = [member.learn(examples, new, np.ones(1)) for member in self.members]
        return WeightedTerm(EnsembleTerm(members), float(weights[0]))
