"""The report of one pipeline run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.erasing import erase
from ceclcnn.glyphs.fonts import Font, draw_glyphs
from ceclcnn.inference.explanation import Explanation
from ceclcnn.reports.page import render
from ceclcnn.reports.pictures import curves_picture, glyph_picture
from ceclcnn.settings import Settings
from ceclcnn.spans import code_points

_MATRIX_CLASSES = 30
_ERASED_GLYPHS = 16
_HIGHLIGHTS = 18
_HIGHLIGHTED_CHARACTERS = 1600


@dataclass(frozen=True)
class Results:
    """The other stages' outputs, each under its file's name."""

    dataset: str
    settings: Settings
    fonts: list[Font]
    corpus: pd.DataFrame
    atlas: Atlas
    scores: dict[str, float]
    classes: pd.DataFrame
    confusion: pd.DataFrame
    curves: pd.DataFrame
    neighbors: dict[str, Any]
    gradcam: dict[str, float]
    highlights: list[dict[str, Any]]
    mistakes: list[dict[str, Any]]


def render_report(results: Results) -> str:
    def glyph(character: str) -> str:
        return glyph_picture(draw_glyphs(code_points(character), results.fonts)[0][0])

    return render(
        "report.html",
        results=results,
        sizes=results.corpus["split"].value_counts().to_dict(),
        classes=results.classes.to_dict("records"),
        matrix=_matrix(results),
        curves=curves_picture(results.curves) if len(results.curves) else None,
        erased=_erased(results),
        highlights=_highlights(results),
        glyph=glyph,
    )


def _matrix(results: Results) -> pd.DataFrame:
    """Counts for the largest classes: a row for each actual one, a column for each predicted."""
    labels = results.classes.nlargest(_MATRIX_CLASSES, "texts").sort_index()["label"]
    counts = results.confusion.pivot(index="actual", columns="predicted", values="count")
    return counts.reindex(index=labels, columns=labels).fillna(0).astype(int)


def _erased(results: Results) -> list[tuple[str, str]]:
    rng, atlas = np.random.default_rng(results.settings.seed), results.atlas
    drawn = atlas.images[np.array(atlas.sources) != ""]
    clean = rng.choice(drawn, min(_ERASED_GLYPHS, len(drawn)), replace=False)
    erased = erase(clean, results.settings.erasing, rng)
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
