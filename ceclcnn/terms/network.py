"""A trained network with its characters' codes, so that reading a text draws and encodes nothing.

A character that training never saw is drawn and encoded the first time that it turns up.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ceclcnn.glyphs.fonts import Font, draw_glyphs
from ceclcnn.limits import MAX_ALPHABET
from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.network import Network, with_blank
from ceclcnn.networks.runtime import computing, preferred_device, seeded
from ceclcnn.spans import CODE_POINTS, Spans, alphabet_of, checked_alphabet
from ceclcnn.terms.term import State, Term
from ceclcnn.windows import LONGEST_PIECE


@dataclass(frozen=True)
class _Lookup:
    rows: np.ndarray
    """Each code point's row in `tables`, or 0 if it has none yet."""
    codes: Tensor
    tables: Tensor


@dataclass(eq=False)
class NetworkTerm(Term):
    kind = "network"
    network: Network
    alphabet: np.ndarray
    """The code points of the training text."""
    codes: Tensor
    fonts: list[Font]
    _lookup: _Lookup | None = field(default=None, repr=False)

    @computing(gradients=False)
    def scores(self, texts: Spans) -> np.ndarray:
        texts = texts.trimmed()
        lookup, rows = self._look_up(texts.symbols)
        return self.network.head.read(lookup.tables, replace(texts, symbols=rows)).cpu().numpy()

    @computing(gradients=True)
    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Grad-CAM at the character codes.

        The gradient is kept per position, where the original averages it over the image. This
        network's head knows where things stand, so that average would blur and mislead.
        """
        head, parts = self.network.head, []
        pieces, _ = head.pieces(text)[0].pieces(LONGEST_PIECE)
        for index in range(len(pieces)):
            piece = pieces[index : index + 1]
            codes = self._codes_of(piece.flat()).requires_grad_()
            own_rows = Spans(np.arange(1, len(codes) + 1), np.zeros(1, dtype=int), piece.lengths)
            scores = head.read(head.tables(with_blank(codes)), own_rows)[0]
            (gradient,) = torch.autograd.grad(scores @ scores.new_tensor(direction), codes)
            parts.append((gradient * codes.detach()).sum(1).cpu().numpy())
        unread = text.lengths[0] - pieces.lengths.sum()
        return np.pad(np.concatenate(parts), (0, unread)) / len(pieces)

    def state(self) -> State:
        header = {
            "architecture": asdict(self.network.architecture),
            "fonts": [[font.name, font.face] for font in self.fonts],
        }
        arrays = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
        arrays |= {"alphabet": self.alphabet, "codes": self.codes.cpu().numpy()}
        for index, font in enumerate(self.fonts):
            arrays[f"font{index}"] = np.frombuffer(font.content, dtype=np.uint8)
        return State(header, arrays)

    @classmethod
    @computing(gradients=False)
    def restore(cls, state: State) -> Self:
        header, arrays = state
        fonts = [
            Font(name, arrays.pop(f"font{index}").tobytes(), face)
            for index, (name, face) in enumerate(header["fonts"])
        ]
        alphabet, codes = arrays.pop("alphabet"), torch.tensor(arrays.pop("codes"))
        with seeded(0):  # loading must not move the caller's generator
            network = Network(Architecture(**header["architecture"]))
        network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
        return cls(network.eval(), alphabet, codes, fonts)

    def run_on(self, device: str) -> None:
        if (wanted := preferred_device(device)) != self.codes.device:
            with computing(gradients=False):
                self.network.to(wanted)
                self.codes, self._lookup = self.codes.to(wanted), None

    @property
    def code_space(self) -> Self:
        return self

    def codes_of(self, code_points: np.ndarray) -> np.ndarray:
        return self._codes_of(code_points).cpu().numpy()

    def has_code(self, code_point: int) -> bool:
        return self.network.encoder.encodes_unseen or code_point in self.alphabet

    @computing(gradients=False)
    def _codes_of(self, code_points: np.ndarray) -> Tensor:
        lookup, rows = self._look_up(code_points)
        return lookup.codes[rows.astype(np.int64)]

    def _look_up(self, code_points: np.ndarray) -> tuple[_Lookup, np.ndarray]:
        """Tables that cover `code_points`, and their rows. Replaced whole, so threads can share."""
        lookup = self._lookup
        if lookup is None or len(lookup.codes) > len(self.alphabet) + MAX_ALPHABET // 10:
            rows = np.zeros(CODE_POINTS, dtype=np.int32)
            lookup = self._extended(rows, with_blank(self.codes[:0]), self.alphabet, self.codes)
        rows = lookup.rows[code_points]
        if not rows.all():
            unseen = checked_alphabet(alphabet_of(code_points[rows == 0]))
            images = self.network.tensor(draw_glyphs(unseen, self.fonts)[0])
            codes = self.network.encoder.encode(images)
            lookup = self._extended(lookup.rows.copy(), lookup.codes, unseen, codes)
            rows = lookup.rows[code_points]
        self._lookup = lookup
        return lookup, rows

    def _extended(self, rows: np.ndarray, old: Tensor, added: np.ndarray, codes: Tensor) -> _Lookup:
        rows[added] = len(old) + np.arange(len(added))
        codes = torch.cat([old, codes])
        return _Lookup(rows, codes, self.network.head.tables(codes))
