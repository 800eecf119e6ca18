from pathlib import Path

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.fonts import Font
from ceclcnn.sources.corpus import read_corpus
from stages.params import Overrides, read_params
from stages.runner import run


def atlas(corpus: Path, atlas: Path, overrides: Overrides = None) -> None:
    """Draw every character of the corpus as a 36×36 glyph."""
    fonts = [Font.read(name) for name in read_params(overrides).fonts]
    Atlas.draw(read_corpus(corpus)["text"], fonts).write(atlas)


if __name__ == "__main__":
    run(atlas)
