"""A glyph's shape as a vector, such that look-alikes lie close together.

It is a histogram of the directions of the strokes' edges, as in classic kanji recognition. That
found more look-alikes than the pixels' correlation did. Size is left out, so ッ lies near ツ.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from PIL import Image

from ceclcnn.glyphs.fonts import Font, draw_glyphs

_SIDE, _MARGIN = 32, 2
_DIRECTIONS, _CELLS, _BLUR = 8, 6, 3.0
# Between keeping a glyph's proportions and filling the square.
_PROPORTION = 0.7
_GLYPHS_A_STEP = 512


def shapes_of(code_points: Iterable[int], fonts: Sequence[Font]) -> np.ndarray:
    """Vectors of length 1, or of zeros for a character that is blank or in no font."""
    images, sources = draw_glyphs(code_points, fonts)
    histograms = _edge_histograms(images)
    drawn = (np.array(sources) != "") & histograms.any(axis=1)
    return _unit(histograms - _mean_histogram()) * drawn[:, None]


@cache
def _mean_histogram() -> np.ndarray:
    """What all glyphs share says nothing of any two."""
    some = [*range(0x41, 0x7B, 6), *range(0x3041, 0x30F7, 6), *range(0x4E00, 0x9F00, 211)]
    return _edge_histograms(draw_glyphs(some, [])[0]).mean(axis=0)


def _edge_histograms(images: np.ndarray) -> np.ndarray:
    centres = _MARGIN - 0.5 + (np.arange(_CELLS) + 0.5) * _SIDE / _CELLS
    distances = np.arange(_SIDE + 2 * _MARGIN) - centres[:, None]
    pooling = np.exp(-((distances / _BLUR) ** 2) / 2).astype(np.float32)
    histograms = np.empty((len(images), _DIRECTIONS, _CELLS, _CELLS), dtype=np.float32)
    for start in range(0, len(images), _GLYPHS_A_STEP):
        part = slice(start, start + _GLYPHS_A_STEP)
        down, right = np.gradient(np.array(list(map(_filling, images[part])), "f4"), axis=(1, 2))
        strength, turns = np.hypot(down, right), np.arctan2(down, right) / np.float32(2 * np.pi)
        for direction in range(_DIRECTIONS):
            away = turns - np.float32(direction / _DIRECTIONS)
            share = (1 - _DIRECTIONS * np.abs(away - np.rint(away))).clip(min=0)
            histograms[part, direction] = pooling @ (strength * share) @ pooling.T
    return _unit(np.sqrt(histograms.reshape(len(images), -1)))


def _filling(image: np.ndarray) -> np.ndarray:
    glyph, side = Image.fromarray(image), _SIDE + 2 * _MARGIN
    square = Image.new("L", (side, side))
    if box := glyph.getbbox():
        ink = glyph.crop(box)
        width, height = (
            max(1, round(_SIDE * (n / max(ink.size)) ** _PROPORTION)) for n in ink.size
        )
        resized = ink.resize((width, height), Image.Resampling.BILINEAR)
        square.paste(resized, ((side - width) // 2, (side - height) // 2))
    return np.asarray(square)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
