"""The glyph of every character of a corpus, drawn once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ceclcnn.errors import CeclcnnError
from ceclcnn.glyphs.fonts import GLYPH_SIZE, Font, draw_glyphs
from ceclcnn.outputs import replacing
from ceclcnn.progress import log, tracked
from ceclcnn.spans import alphabet_of, code_points


@dataclass(frozen=True)
class Atlas:
    code_points: np.ndarray
    """In ascending order."""
    images: np.ndarray
    sources: list[str]
    """The font that drew each glyph, or "" where none has the character."""

    @classmethod
    def draw(cls, texts: Iterable[str], fonts: Sequence[Font] = ()) -> "Atlas":
        alphabet = alphabet_of(code_points("".join(texts)))
        atlas = cls(alphabet, *draw_glyphs(tracked(alphabet, "drawing", len(alphabet)), fonts))
        log.info("drew %d characters; %d are in no font", len(alphabet), atlas.missing)
        return atlas

    @classmethod
    def read(cls, path: Path) -> "Atlas":
        table = pq.read_table(path)
        pixels = np.frombuffer(b"".join(table["image"].to_pylist()), dtype=np.uint8)
        images = pixels.reshape(-1, GLYPH_SIZE, GLYPH_SIZE)
        return cls(table["code_point"].to_numpy(), images, table["font"].to_pylist())

    def write(self, path: Path) -> None:
        table = pa.table(
            {
                "code_point": self.code_points,
                "character": [chr(code) for code in self.code_points],
                "font": self.sources,
                "image": [image.tobytes() for image in self.images],
            }
        )
        with replacing(path) as scratch:
            pq.write_table(table, scratch, compression="zstd")

    @property
    def missing(self) -> int:
        return self.sources.count("")

    def images_of(self, wanted: np.ndarray) -> np.ndarray:
        if not np.isin(wanted, self.code_points).all():
            raise CeclcnnError("the atlas lacks characters of this corpus; draw it again")
        return self.images[np.searchsorted(self.code_points, wanted)]
