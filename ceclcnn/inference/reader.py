"""A trained network with its characters' codes, so that reading a text draws and encodes nothing.

A character that training never saw is drawn and encoded the first time that it turns up.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ceclcnn.errors import CeclcnnError
from ceclcnn.glyphs.fonts import Font, draw_glyphs
from ceclcnn.limits import MAX_ALPHABET
from ceclcnn.networks.models import build_network
from ceclcnn.networks.network import Network, with_blank
from ceclcnn.spans import CODE_POINTS, Spans, alphabet_of


@dataclass(frozen=True)
class _Lookup:
    rows: np.ndarray
    """Each code point's row in `tables`, or 0 if it has none yet."""
    codes: Tensor
    tables: Tensor


@dataclass
class GlyphReader:
    network: Network
    shape: dict[str, Any]
    """The arguments of `build_network`."""
    alphabet: np.ndarray
    """The code points of the training text, in order."""
    codes: Tensor
    fonts: list[Font]
    _lookup: _Lookup | None = field(default=None, repr=False)

    @torch.no_grad()
    def scores(self, texts: Spans) -> np.ndarray:
        lookup, rows = self._look_up(texts.symbols)
        in_rows = Spans(rows, texts.starts, texts.lengths)
        return self.network.head.read(lookup.tables, in_rows).cpu().numpy()

    def codes_of(self, code_points: np.ndarray) -> Tensor:
        lookup, rows = self._look_up(code_points)
        return lookup.codes[rows.astype(np.int64)]

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Grad-CAM at the character codes: each character's part in `scores @ direction`.

        The gradient is kept per position, where the original averages it over the image. This
        network's head knows where things stand, so that average would blur and mislead.
        """
        head, parts = self.network.head, []
        pieces, _ = head.pieces(text)
        for index in range(len(pieces)):
            piece = pieces[index : index + 1]
            codes = self.codes_of(piece.flat()).requires_grad_()
            own_rows = Spans(np.arange(1, len(codes) + 1), np.zeros(1, dtype=int), piece.lengths)
            with torch.enable_grad():
                scores = head.read(head.tables(with_blank(codes)), own_rows)[0]
                (gradient,) = torch.autograd.grad(scores @ scores.new_tensor(direction), codes)
            parts.append((gradient * codes.detach()).sum(1).cpu().numpy())
        unread = text.lengths[0] - pieces.lengths.sum()
        return np.pad(np.concatenate(parts), (0, unread)) / len(pieces)

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        header = {"shape": self.shape, "fonts": [[font.name, font.face] for font in self.fonts]}
        arrays = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
        arrays |= {"alphabet": self.alphabet, "codes": self.codes.cpu().numpy()}
        for index, font in enumerate(self.fonts):
            arrays[f"font{index}"] = np.frombuffer(font.content, dtype=np.uint8)
        return header, arrays

    @classmethod
    def from_state(cls, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> "GlyphReader":
        fonts = [
            Font(name, arrays.pop(f"font{index}").tobytes(), face)
            for index, (name, face) in enumerate(header["fonts"])
        ]
        device = "cuda" if torch.cuda.is_available() else "cpu"
        alphabet, codes = arrays.pop("alphabet"), torch.tensor(arrays.pop("codes"), device=device)
        with torch.random.fork_rng(devices=[]):  # loading must not move the caller's generator
            network = build_network(**header["shape"])
        network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
        return cls(network.to(device).eval(), header["shape"], alphabet, codes, fonts)

    @torch.no_grad()
    def _look_up(self, code_points: np.ndarray) -> tuple[_Lookup, np.ndarray]:
        """Tables that cover `code_points`, and their rows. Replaced whole, so threads can share."""
        lookup = self._lookup
        if lookup is None or len(lookup.codes) > len(self.alphabet) + MAX_ALPHABET // 10:
            rows = np.zeros(CODE_POINTS, dtype=np.int32)
            lookup = self._extended(rows, with_blank(self.codes[:0]), self.alphabet, self.codes)
        rows = lookup.rows[code_points]
        if not rows.all():
            unseen = checked_alphabet(code_points[rows == 0])
            codes = self.network.encode(draw_glyphs(unseen, self.fonts)[0])
            lookup = self._extended(lookup.rows.copy(), lookup.codes, unseen, codes)
            rows = lookup.rows[code_points]
        self._lookup = lookup
        return lookup, rows

    def _extended(self, rows: np.ndarray, old: Tensor, added: np.ndarray, codes: Tensor) -> _Lookup:
        rows[added] = len(old) + np.arange(len(added))
        codes = torch.cat([old, codes])
        return _Lookup(rows, codes, self.network.head.tables(codes))


def checked_alphabet(code_points: np.ndarray) -> np.ndarray:
    alphabet = alphabet_of(code_points)
    if len(alphabet) > MAX_ALPHABET:
        raise CeclcnnError(
            f"the text has {len(alphabet):,} different characters and the limit is "
            f"{MAX_ALPHABET:,}; is it really text?"
        )
    return alphabet
