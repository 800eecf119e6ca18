"""Draw a character with the first font of a chain that has it."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ceclcnn.errors import CeclcnnError

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

GLYPH_SIZE = 36
_EM = 32
_LEFT = (GLYPH_SIZE - _EM) // 2
# CJK fonts put the baseline 88% of the way down the em square.
_BASELINE = _LEFT + round(0.88 * _EM)
_OUTLINE_TABLES = ("glyf", "CFF ", "CFF2")


@dataclass(frozen=True)
class Font:
    """One face, held as bytes so that a model file can carry it."""

    name: str
    content: bytes | Path = field(repr=False)
    """The bundled font, which no model carries, stays in its large file."""
    face: int = 0

    @classmethod
    def read(cls, name: str) -> "Font":
        """Open `file.otf`, or `file.ttc#2` for one face of a collection."""
        numbered = re.fullmatch(r"(.+)#(\d+)", name)
        path, face = (Path(numbered[1]), int(numbered[2])) if numbered else (Path(name), 0)
        font = cls(path.name, path.expanduser().read_bytes(), face)
        try:
            if not any(table in font._tables for table in _OUTLINE_TABLES):
                raise ValueError("it holds pictures, as colour emoji fonts do, and no outlines")
            font.draw(min(font.coverage))
        except Exception as error:  # fontTools and FreeType raise many kinds for a damaged file
            raise CeclcnnError(f"cannot use {name} as a font: {error}") from error
        return font

    @cached_property
    def coverage(self) -> frozenset[int]:
        with self._tables as font:
            # Numbers as glyph names spare fontTools from parsing the outlines to find real ones.
            font.setGlyphOrder(list(map(str, range(font["maxp"].numGlyphs))))
            return frozenset(code for code, glyph in font.getBestCmap().items() if glyph != "0")

    def to_bytes(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()

    def draw(self, code_point: int) -> np.ndarray:
        """The glyph at its own size and place in the em square, moved or shrunk only to fit."""
        canvas = Image.new("L", (6 * _EM, 6 * _EM))
        origin = 2 * _EM, 4 * _EM
        character, face = chr(code_point), self._outlines
        indent = max(0, round((_EM - face.getlength(character)) / 2))
        ImageDraw.Draw(canvas).text(origin, character, fill=255, font=face, anchor="ls")
        image = Image.new("L", (GLYPH_SIZE, GLYPH_SIZE))
        if box := canvas.getbbox():
            ink = canvas.crop(box)
            ink.thumbnail(image.size)
            left, top = _LEFT + indent + box[0] - origin[0], _BASELINE + box[1] - origin[1]
            image.paste(ink, (_inside(left, ink.width), _inside(top, ink.height)))
        return np.asarray(image)

    def __reduce__(self) -> tuple[type, tuple[str, bytes | Path, int]]:
        """Copies, as scikit-learn makes of a fitted estimator, leave the open FreeType face out."""
        return Font, (self.name, self.content, self.face)

    @property
    def _tables(self) -> "TTFont":
        from fontTools.ttLib import TTFont  # slow to import, and most predictions draw nothing

        return TTFont(self._source, fontNumber=self.face, lazy=True)

    @property
    def _source(self) -> io.BytesIO | str:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else str(self.content)

    @cached_property
    def _outlines(self) -> ImageFont.FreeTypeFont:
        # The basic layout is in every build of Pillow, so all machines draw alike.
        return ImageFont.truetype(
            self._source, _EM, self.face, layout_engine=ImageFont.Layout.BASIC
        )


@cache
def bundled_font() -> Font:
    name = "NotoSansCJK-Regular.ttc"
    return Font(name, Path(str(files("noto_cjk_sans_otc") / name)))


def draw_glyphs(code_points: Iterable[int], fonts: Sequence[Font]) -> tuple[np.ndarray, list[str]]:
    """Draw with `fonts`, then Noto Sans CJK. Also name each glyph's font, or "" where none has it.

    The images are (characters, 36, 36) bytes, ink on 0.
    """
    chain = [*fonts, bundled_font()]
    images, sources = [], []
    for code_point in map(int, code_points):
        # Some fonts map control characters to a blank, which would make a line end a space.
        font = next((f for f in chain if code_point >= 0x20 and code_point in f.coverage), None)
        images.append(font.draw(code_point) if font else _stand_in(code_point))
        sources.append(font.name if font else "")
    return np.array(images, dtype=np.uint8).reshape(-1, GLYPH_SIZE, GLYPH_SIZE), sources


def _inside(position: int, extent: int) -> int:
    return min(max(position, 0), GLYPH_SIZE - extent)


def _stand_in(code_point: int) -> np.ndarray:
    """A frame around the code point's bits, so that no two missing characters look the same."""
    bits = (code_point >> np.arange(25) & 1).reshape(5, 5)
    image = np.zeros((GLYPH_SIZE, GLYPH_SIZE), dtype=np.uint8)
    image[1:-1, 1:-1] = 255
    image[2:-2, 2:-2] = 0
    image[3:-3, 3:-3] = np.kron(bits * 255, np.ones((6, 6)))
    return image
