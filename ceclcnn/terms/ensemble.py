"""The mean of several terms' softmaxes, as in the ensemble of Liu, Lu, Lo and Neubig (2017)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ceclcnn.probabilities import softmax
from ceclcnn.spans import Spans
from ceclcnn.terms.term import CodeSpace, State, Term, WeightedTerm, restore_terms, terms_state


@dataclass(frozen=True)
class EnsembleTerm(Term):
    kind = "ensemble"
    members: list[WeightedTerm]

    def scores(self, texts: Spans) -> np.ndarray:
        return log_mean_softmax(self._members_scores(texts))

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        probabilities = np.vstack(list(map(_floored_softmax, self._members_scores(text))))
        # `direction`, carried back through the logarithm, the mean and each member's softmax.
        shares = direction * probabilities / probabilities.sum(axis=0)
        gradients = shares - probabilities * shares.sum(axis=1, keepdims=True)
        members = zip(self.members, gradients, strict=True)
        return np.sum([w * term.attribute(text, each) for (term, w), each in members], axis=0)

    def state(self) -> State:
        return terms_state(self.members)

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(restore_terms(state))

    def run_on(self, device: str) -> None:
        for term, _ in self.members:
            term.run_on(device)

    @property
    def code_space(self) -> CodeSpace | None:
        return self.members[0].term.code_space

    def _members_scores(self, texts: Spans) -> list[np.ndarray]:
        return [weight * term.scores(texts) for term, weight in self.members]


def log_mean_softmax(scores: list[np.ndarray]) -> np.ndarray:
    return np.log(np.mean(list(map(_floored_softmax, scores)), axis=0))


def _floored_softmax(scores: np.ndarray) -> np.ndarray:
    return softmax(scores.astype(np.float64)).clip(min=1e-300)
