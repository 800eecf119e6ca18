"""Why a model chose a class, as a weight on each of the user's own characters."""

from dataclasses import dataclass

import numpy as np

from ceclcnn.analysis.phrases import strongest_phrases
from ceclcnn.errors import CeclcnnError, listed
from ceclcnn.limits import MAX_EXPLAINED_CHARACTERS
from ceclcnn.model import Model
from ceclcnn.schema import Label
from ceclcnn.spans import Spans
from ceclcnn.text import clusters, normalise


@dataclass(frozen=True)
class Explanation:
    text: str
    label: Label
    confidence: float
    weights: list[float]
    """For each character of `text`, its part in the log-odds of `label`. Negative is against."""
    runner_up: Label
    runner_up_confidence: float

    @property
    def phrases(self) -> list[str]:
        """The parts of `text` that speak most for `label`, strongest first."""
        return strongest_phrases(self.text, self.weights)


def explain(model: Model, text: str, label: Label | None = None) -> Explanation:
    """For the `label`, or else the likeliest class. The runner-up is the likeliest other."""
    if label is not None and str(label) not in model.labels:
        raise CeclcnnError(f"the model has no label {label!r}; it knows {listed(model.labels)}")
    if len(text) > MAX_EXPLAINED_CHARACTERS:
        raise CeclcnnError(
            f"the text has {len(text):,} characters and the limit for an explanation is "
            f"{MAX_EXPLAINED_CHARACTERS:,}; explain a part of it"
        )
    originals = clusters(text)
    normalised = [normalise(cluster) for cluster in originals]
    spans = Spans.of(["".join(normalised)])
    logits = model.logits(spans)
    (probabilities,) = model.rule.probabilities(logits)
    order = np.argsort(-probabilities, kind="stable")
    best = order[0] if label is None else model.labels.index(str(label))
    second = order[int(order[0] == best) % len(order)]
    parts = model.attribute(spans, model.rule.gradient(logits[0], best))

    # ㍿ gathers the weights of its four characters; ｶ and ﾞ share that of ガ.
    sizes = np.array([len(cluster) for cluster in originals], dtype=int)
    cluster_of = np.repeat(np.arange(len(sizes)), np.array(list(map(len, normalised)), dtype=int))
    weights = np.repeat(np.bincount(cluster_of, parts, minlength=len(sizes)) / sizes, sizes)
    return Explanation(
        text=text,
        label=model.classes[best],
        confidence=float(probabilities[best]),
        weights=weights.tolist(),
        runner_up=model.classes[second],
        runner_up_confidence=float(probabilities[second]),
    )
