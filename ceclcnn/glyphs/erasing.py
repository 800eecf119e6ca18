"""Random erasing (Zhong et al. 2017), as section 2.3 of the paper applies it to glyphs."""

import numpy as np

from ceclcnn.glyphs.fonts import GLYPH_SIZE
from ceclcnn.settings import Erasing

_TRIES = 8


def erase(images: np.ndarray, shape: Erasing, rng: np.random.Generator) -> np.ndarray:
    """Fill one random rectangle of each (36, 36) byte image with noise."""
    count = len(images)
    area = rng.uniform(shape.min_area, shape.max_area, (count, _TRIES)) * GLYPH_SIZE**2
    aspect = rng.uniform(shape.min_aspect, shape.max_aspect, (count, _TRIES))
    sides = np.sqrt([area * aspect, area / aspect]).round().astype(int)
    # As in the original, a rectangle that does not fit is drawn again.
    first_fit = (sides <= GLYPH_SIZE).all(axis=0).argmax(axis=1)
    sides = sides[:, np.arange(count), first_fit].clip(1, GLYPH_SIZE)[..., None]
    offsets = np.arange(GLYPH_SIZE) - rng.integers(0, GLYPH_SIZE - sides + 1)
    rows, columns = (offsets >= 0) & (offsets < sides)
    noise = rng.integers(0, 256, images.shape, dtype=np.uint8)
    return np.where(rows[:, :, None] & columns[:, None, :], noise, images)
