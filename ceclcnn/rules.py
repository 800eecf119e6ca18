"""How scores become an answer: one class a text, or any number of labels.

The true answers are class numbers under the first rule, and a (texts, labels) matrix of booleans
under the second.
"""

from dataclasses import dataclass

import numpy as np

from ceclcnn.probabilities import log_odds, sigmoid, softmax


@dataclass(frozen=True)
class OneClass:
    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        return softmax(logits)

    def logits(self, probabilities: np.ndarray) -> np.ndarray:
        return np.log(probabilities.clip(min=1e-300))

    def towards_doubt(self, logits: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """Less sure by these (texts, 1) factors, with the same answers."""
        return logits * factors

    def decide(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The answers, and the probability that each is right."""
        best = probabilities.argmax(axis=1)
        return best, probabilities[np.arange(len(best)), best]

    def gradient(self, logits: np.ndarray, label: int) -> np.ndarray:
        """Of one text's log-odds of `label`: that against its rivals, each by its likelihood."""
        return np.insert(-softmax(np.delete(logits, label)[None])[0], label, 1)


@dataclass(frozen=True)
class SeveralLabels:
    thresholds: list[float]
    """A text has each label whose probability is above its threshold."""

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        return sigmoid(logits)

    def logits(self, probabilities: np.ndarray) -> np.ndarray:
        return log_odds(probabilities)

    def towards_doubt(self, logits: np.ndarray, factors: np.ndarray) -> np.ndarray:
        edges = log_odds(np.array(self.thresholds))
        return edges + (logits - edges) * factors

    def decide(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = probabilities > self.thresholds
        return chosen, np.where(chosen, probabilities, 1 - probabilities).prod(axis=1)

    def gradient(self, logits: np.ndarray, label: int) -> np.ndarray:
        return (np.arange(len(logits)) == label).astype(float)


Rule = OneClass | SeveralLabels


def are_right(answers: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Several labels are right only if they all are."""
    return (answers == truth).all(axis=tuple(range(1, truth.ndim)))


def indicators(answers: np.ndarray, classes: int) -> np.ndarray:
    """Either kind of answer as a (texts, classes) matrix of booleans."""
    return answers if answers.ndim == 2 else answers[:, None] == np.arange(classes)


def totals(answers: np.ndarray, classes: int, weights: np.ndarray | None = None) -> np.ndarray:
    """How many answers, or how much of the `weights`, each class has."""
    if answers.ndim == 1:
        return np.bincount(answers, weights, classes)
    return answers.sum(axis=0) if weights is None else weights @ answers


def names_of(answers: np.ndarray, labels: list[str], separator: str = ", ") -> np.ndarray:
    """A string for each answer."""
    names = np.array(labels, dtype=object)
    if answers.ndim == 1:
        return names[answers]
    packed = np.packbits(answers, axis=1)
    keys = packed.view(f"V{packed.shape[1]}")[:, 0]
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.array([separator.join(names[row]) for row in answers[firsts]], dtype=object)[inverse]
