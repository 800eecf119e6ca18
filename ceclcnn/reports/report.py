"""The report of one model on one corpus, for the pipeline and for `--report` alike."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ceclcnn.analysis.alterations import accuracy_when_altered
from ceclcnn.analysis.comparison import Comparison
from ceclcnn.analysis.evaluation import TARGET_PRECISIONS
from ceclcnn.analysis.explanation import Explanation
from ceclcnn.analysis.gradcam import explain_sample
from ceclcnn.analysis.neighbors import nearest_characters
from ceclcnn.analysis.remarks import lead_remark, unscored_remark, warnings_of
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.erasing import erase
from ceclcnn.glyphs.fonts import draw_glyphs
from ceclcnn.model import Model
from ceclcnn.reports.page import render
from ceclcnn.reports.pictures import curves_picture, glyph_picture
from ceclcnn.settings import Settings, recorded_settings
from ceclcnn.spans import code_points

_MATRIX_CLASSES = 30
_ERASED_GLYPHS = 16
_HIGHLIGHTS = 18
_HIGHLIGHTED_CHARACTERS = 1600
_EXPLAINED_TEXTS, _EXPLAINED_CHARACTERS = 100, 512
_QUERIES = 3


@dataclass(frozen=True, kw_only=True)
class Results:
    """In the pipeline these are the other stages' outputs, each under its file's name."""

    dataset: str
    model: Model
    corpus: pd.DataFrame
    atlas: Atlas
    scores: dict[str, float]
    classes: pd.DataFrame
    confusion: pd.DataFrame
    alterations: pd.DataFrame
    neighbors: dict[str, Any]
    gradcam: dict[str, float]
    highlights: list[dict[str, Any]]
    mistakes: list[dict[str, Any]]

    @classmethod
    def of(
        cls,
        dataset: str,
        model: Model,
        baseline: Model | None,
        corpus: pd.DataFrame,
        comparison: Comparison,
    ) -> Self:
        """All that the stages would work out, in one go."""
        gradcam, highlights = explain_sample(
            model, corpus, count=_EXPLAINED_TEXTS, characters=_EXPLAINED_CHARACTERS
        )
        space, neighbors = model.code_space, {}
        whys = (Explanation(**highlight["explanation"]) for highlight in highlights[:_HIGHLIGHTS])
        queries = dict.fromkeys(phrase[0] for why in whys for phrase in why.phrases[:1])
        if space and queries:
            neighbors["nearest"] = nearest_characters(space, "".join(queries)[:_QUERIES])
        return cls(
            dataset=dataset,
            model=model,
            corpus=corpus,
            atlas=Atlas.draw(corpus["text"], space.fonts if space else ()),
            scores=comparison.scores(),
            classes=comparison.by_class(),
            confusion=comparison.ours.confusion(),
            alterations=accuracy_when_altered(model, baseline, corpus[corpus["split"] == "test"]),
            neighbors=neighbors,
            gradcam=gradcam,
            highlights=highlights,
            mistakes=comparison.confident_mistakes(),
        )


def render_report(results: Results) -> str:
    model, scores = results.model, results.scores
    settings = recorded_settings(model.provenance.settings)
    curves = pd.DataFrame(model.provenance.history)

    def glyph(character: str) -> str:
        fonts = model.required_code_space().fonts
        return glyph_picture(draw_glyphs(code_points(character), fonts)[0][0])

    return render(
        "report.html",
        results=results,
        settings=settings.in_effect(*settings.recipe.networks),
        warnings=warnings_of(model, scores, results.classes),
        lead=lead_remark(scores),
        unscored=unscored_remark(model, results.classes),
        targets=[target for target in TARGET_PRECISIONS if f"accepted_at_{target}" in scores],
        classes=results.classes.to_dict("records"),
        matrix=None if model.several_labels else _matrix(results),
        curves=curves_picture(curves) if len(curves) else None,
        erased=_erased(results.atlas, settings),
        highlights=_highlights(results),
        glyph=glyph,
    )


def _matrix(results: Results) -> pd.DataFrame:
    """Counts for the largest classes: a row for each actual one, a column for each predicted."""
    labels = results.classes.nlargest(_MATRIX_CLASSES, "texts").sort_index()["label"]
    counts = results.confusion.pivot(index="actual", columns="predicted", values="count")
    return counts.reindex(index=labels, columns=labels).fillna(0).astype(int)


def _erased(atlas: Atlas, settings: Settings) -> list[tuple[str, str]]:
    rng = np.random.default_rng(settings.seed)
    drawn = atlas.images[np.array(atlas.sources) != ""]
    clean = rng.choice(drawn, min(_ERASED_GLYPHS, len(drawn)), replace=False)
    erased = erase(clean, settings.erasing, rng)
    return [(glyph_picture(a), glyph_picture(b)) for a, b in zip(clean, erased, strict=True)]


def _highlights(results: Results) -> list[tuple[dict[str, str], Explanation]]:
    """Many titles, or a few long passages."""
    shown, characters = [], 0
    for highlight in results.highlights[:_HIGHLIGHTS]:
        shown.append((highlight["row"], Explanation(**highlight["explanation"])))
        characters += len(highlight["row"]["text"])
        if characters > _HIGHLIGHTED_CHARACTERS:
            break
    return shown
