"""A trained network with its characters' codes, so that reading a text draws and encodes nothing.

A character that training never saw is drawn and encoded the first time that it turns up.
PyTorch is imported only for a network that has no compiled form, for a GPU, and for explanations.
"""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from ceclcnn.character_table import CharacterTable
from ceclcnn.glyphs.fonts import Font, draw_glyphs
from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.plus import PlusNetwork
from ceclcnn.spans import Spans
from ceclcnn.terms.term import State, Term

if TYPE_CHECKING:
    from torch import Tensor

    from ceclcnn.networks.network import Network
    from ceclcnn.networks.trained import TrainedNetwork


@dataclass(eq=False, repr=False)
class NetworkTerm(Term):
    kind = "network"
    architecture: Architecture
    weights: dict[str, np.ndarray]
    alphabet: np.ndarray
    """The code points of the training text."""
    codes: np.ndarray
    fonts: list[Font]

    def __post_init__(self) -> None:
        self._codes = CharacterTable(self.alphabet, [np.pad(self.codes, ((1, 0), (0, 0)))])
        is_compiled = PlusNetwork.computes(self.architecture)
        self._compiled = PlusNetwork(self.architecture, self.weights) if is_compiled else None
        self._device = "cpu"

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts on the CPU, and needs PyTorch no sooner than a loaded term does."""
        return type(self), (self.architecture, self.weights, self.alphabet, self.codes, self.fonts)

    @classmethod
    def of(
        cls, network: "Network", alphabet: np.ndarray, codes: "Tensor", fonts: list[Font]
    ) -> Self:
        """The term of a network that has just been trained, on the device where that is."""
        from ceclcnn.networks.trained import TrainedNetwork

        weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
        term = cls(network.architecture, weights, alphabet, codes.cpu().numpy(), fonts)
        term._in_pytorch, term._device = TrainedNetwork(network), network.device.type
        return term

    @property
    def network(self) -> "Network":
        return self._in_pytorch.network

    def scores(self, texts: Spans) -> np.ndarray:
        return self._running.scores(texts, self.codes_of)

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        return self._in_pytorch.attribute(text, direction, self.codes_of)

    def state(self) -> State:
        header = {
            "architecture": asdict(self.architecture),
            "fonts": [[font.name, font.face] for font in self.fonts],
        }
        arrays = self.weights | {"alphabet": self.alphabet, "codes": self.codes}
        for index, font in enumerate(self.fonts):
            arrays[f"font{index}"] = np.frombuffer(font.to_bytes(), dtype=np.uint8)
        return State(header, arrays)

    @classmethod
    def restore(cls, state: State) -> Self:
        header, arrays = state
        fonts = [
            Font(name, arrays.pop(f"font{index}").tobytes(), face)
            for index, (name, face) in enumerate(header["fonts"])
        ]
        alphabet, codes = arrays.pop("alphabet"), arrays.pop("codes")
        term = cls(Architecture(**header["architecture"]), arrays, alphabet, codes, fonts)
        term.run_on("cpu")  # so that weights which do not fit are found now
        return term

    def run_on(self, device: str) -> None:
        """Under "auto" a compiled network stays on the CPU, and so starts without PyTorch."""
        if not self._compiled or device == "cuda":
            self._in_pytorch.run_on(device)
        self._device = device

    @property
    def is_compiled(self) -> bool:
        return self._running is self._compiled

    @property
    def code_space(self) -> Self:
        return self

    def codes_of(self, code_points: np.ndarray) -> np.ndarray:
        rows, (codes,) = self._codes.look_up(
            code_points, lambda new: [self._running.encode(draw_glyphs(new, self.fonts)[0])]
        )
        return codes[rows]

    def has_code(self, code_point: int) -> bool:
        encodes_unseen = self._compiled is not None or self.network.encoder.encodes_unseen
        return encodes_unseen or code_point in self.alphabet

    @property
    def _running(self) -> "PlusNetwork | TrainedNetwork":
        return self._compiled if self._compiled and self._device != "cuda" else self._in_pytorch

    @cached_property
    def _in_pytorch(self) -> "TrainedNetwork":
        from ceclcnn.networks.trained import TrainedNetwork

        return TrainedNetwork.of(self.architecture, self.weights)
