"""Which texts a report explains, and whether the explanations point at what the model uses."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ceclcnn.analysis.explanation import Explanation, explain
from ceclcnn.errors import CeclcnnError
from ceclcnn.model import Model
from ceclcnn.progress import tracked

_SHOWN = ["id", "text", "label", "split"]


def explain_sample(
    model: Model, corpus: pd.DataFrame, *, count: int, characters: int, first: str | None = None
) -> tuple[dict[str, float], list[dict[str, Any]]]:
    """The deletion test on a draw of test texts, and each text's row and explanation.

    Before those stands the text whose id contains `first`.
    """
    sample = _sample_texts(corpus[_SHOWN], count=count, characters=characters)
    explanations = [explain(model, text) for text in tracked(sample["text"].tolist(), "explaining")]
    shown = list(zip(sample.to_dict("records"), explanations, strict=True))
    if first:
        named = named_text(corpus[_SHOWN], first, characters=characters)
        shown.insert(0, (named, explain(model, named["text"])))
    highlights = [{"row": row, "explanation": asdict(why)} for row, why in shown]
    return deletion_test(model, explanations), highlights


def _sample_texts(corpus: pd.DataFrame, *, count: int, characters: int) -> pd.DataFrame:
    """The beginnings of a fixed random draw of test texts."""
    test = corpus[corpus["split"] == "test"]
    drawn = test.sample(min(count, len(test)), random_state=0)
    return drawn.assign(text=drawn["text"].str[:characters])


def named_text(corpus: pd.DataFrame, name: str, *, characters: int) -> dict[str, str]:
    """The beginning of the first text whose id contains `name`."""
    found = corpus[corpus["id"].str.contains(name, regex=False)]
    if found.empty:
        raise CeclcnnError(f"gradcam_work is {name!r}, but no text's id contains that")
    return found.iloc[0].to_dict() | {"text": found["text"].iloc[0][:characters]}


def deletion_test(model: Model, explanations: list[Explanation]) -> dict[str, float]:
    """The mean fall in the predicted class's probability when a tenth of each text is deleted.

    The tenth, at least one character, is either the highest-ranked or a random one.
    """
    rng = np.random.default_rng(0)
    columns = [model.classes.index(explanation.label) for explanation in explanations]
    before = np.array([explanation.confidence for explanation in explanations])
    rankings = {
        "drop_top_tenth": [np.array(each.weights) for each in explanations],
        "drop_random_tenth": [rng.random(len(each.text)) for each in explanations],
    }
    drops = {}
    for name, ranking in rankings.items():
        shortened = list(map(_without_top_tenth, [each.text for each in explanations], ranking))
        after = model.probabilities(shortened)[np.arange(len(columns)), columns]
        drops[name] = round(float((before - after).mean()), 4)
    return drops


def _without_top_tenth(text: str, weights: np.ndarray) -> str:
    kept = np.argsort(-weights, kind="stable")[max(1, round(len(text) / 10)) :]
    return "".join(text[position] for position in np.sort(kept))
