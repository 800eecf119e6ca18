"""What a term does: it scores texts, shares a score out among characters, and saves itself."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ceclcnn.parts import part_named
from ceclcnn.spans import Spans

if TYPE_CHECKING:
    from ceclcnn.glyphs.fonts import Font


class State(NamedTuple):
    """What a model file holds of one part."""

    header: dict[str, Any]
    """Anything that JSON can hold."""
    arrays: dict[str, np.ndarray]


class CodeSpace(Protocol):
    """Characters as vectors."""

    alphabet: np.ndarray
    """The code points of the training text."""
    fonts: list["Font"]

    def codes_of(self, code_points: np.ndarray) -> np.ndarray:
        """(characters, code size), whether training saw them or not."""

    def has_code(self, code_point: int) -> bool:
        """Whether the character's code is its own, and not one for all unseen characters."""


class Term(ABC):
    kind: ClassVar[str]
    slow: ClassVar[bool] = False
    """A model's cascade asks such a term only about texts that the others are unsure of."""

    @abstractmethod
    def scores(self, texts: Spans) -> np.ndarray:
        """(texts, classes), for one or more normalised texts. No row depends on another."""

    @abstractmethod
    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Each character's part in `scores @ direction`, for one text that is not empty."""

    @abstractmethod
    def state(self) -> State: ...

    @classmethod
    @abstractmethod
    def restore(cls, state: State) -> Self:
        """The term again, on the CPU."""

    def run_on(self, device: str) -> None:  # noqa: B027
        """Move to "auto", "cpu" or "cuda", if the term can use a GPU."""

    @property
    def is_compiled(self) -> bool:
        """Whether it scores in compiled loops. PyTorch, by contrast, has threads of its own."""
        return False

    @property
    def code_space(self) -> CodeSpace | None:
        return None


class WeightedTerm(NamedTuple):
    term: Term
    weight: float


def terms_state(terms: list[WeightedTerm]) -> State:
    """The entry `terms` of a header, and the arrays under `terms/0/`, `terms/1/` and so on."""
    entries, arrays = [], dict[str, np.ndarray]()
    for index, (term, weight) in enumerate(terms):
        header, own = term.state()
        entries.append({"kind": term.kind, "weight": weight, **header})
        arrays |= under(f"terms/{index}", own)
    return State({"terms": entries}, arrays)


def restore_terms(state: State) -> list[WeightedTerm]:
    terms = []
    for index, entry in enumerate(state.header["terms"]):
        term = part_named(entry["kind"], package="ceclcnn.terms", role="term")
        own = State(entry, within(f"terms/{index}", state.arrays))
        terms.append(WeightedTerm(term.restore(own), entry["weight"]))
    return terms


def under(folder: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{folder}/{name}": array for name, array in arrays.items()}


def within(folder: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    start = f"{folder}/"
    return {name.removeprefix(start): a for name, a in arrays.items() if name.startswith(start)}
