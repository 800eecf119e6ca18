"""Looks into a trained model: the deletion test, and the paper's Table 5 and Figure 3."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ceclcnn.analysis.explanation import Explanation, explain
from ceclcnn.analysis.gradcam import explain_sample, named_text
from ceclcnn.analysis.neighbors import nearest_characters, radical_agreement
from ceclcnn.errors import CeclcnnError
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.model import Model
from ceclcnn.outputs import write_text
from ceclcnn.reports.page import render_explanation
from ceclcnn.sources.jmdict import kanji_radicals


@dataclass(frozen=True)
class Looks:
    """Each method takes the keys of its block in the study's params.yaml."""

    model: Model
    corpus: pd.DataFrame
    folder: Path
    """For what holds the corpus's text, and so stays out of git."""

    def deletion(self, *, texts: int, characters: int) -> dict[str, float]:
        return explain_sample(self.model, self.corpus, count=texts, characters=characters)[0]

    def table_5(self, *, characters: str) -> dict[str, object]:
        space = self.model.required_code_space()
        agreement = radical_agreement(space, Atlas.draw(self.corpus["text"]), kanji_radicals())
        return {**agreement, "nearest": nearest_characters(space, characters)}

    def figure_3(self, *, work: str, characters: int, word: str) -> dict[str, object]:
        row = named_text(self.corpus, work, characters=characters)
        explanation = explain(self.model, row["text"])
        write_text(self.folder / "figure-3.html", render_explanation(explanation))
        return {
            "split": row["split"],
            "label": row["label"],
            "predicted": explanation.label,
            "confidence": round(explanation.confidence, 4),
            "runs": len(explanation.text) - len(word) + 1,
            "ranks": ranks_of(word, explanation),
        }


def ranks_of(word: str, explanation: Explanation) -> list[int]:
    """Each occurrence's rank by weight, among all the runs of as many characters."""
    starts = [match.start() for match in re.finditer(re.escape(word), explanation.text)]
    if not starts:
        raise CeclcnnError(f"the beginning of the work does not have the word {word!r}")
    runs = np.convolve(explanation.weights, np.ones(len(word)), mode="valid")
    return rankdata(-runs, method="max")[starts].tolist()
