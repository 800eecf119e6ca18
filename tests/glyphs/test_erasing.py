import numpy as np

from ceclcnn.glyphs.erasing import erase
from ceclcnn.settings import Erasing


def test_rectangles_have_the_papers_sizes_and_are_filled_with_noise():
    erased = erase(np.zeros((3000, 36, 36), np.uint8), Erasing(), np.random.default_rng(0))
    heights, widths = erased.any(axis=2).sum(axis=1), erased.any(axis=1).sum(axis=1)
    areas, aspects = heights * widths / 36**2, heights / widths
    assert 0.015 < areas.min() < 0.025 and 0.38 < areas.max() < 0.42
    assert 0.25 < aspects.min() < 0.35 and 1.9 < aspects.max() < 2.3
    assert abs(erased.sum() / (heights * widths).sum() - 127.5) < 1
    assert erased[:, 0, 0].any() and erased[:, -1, -1].any()
