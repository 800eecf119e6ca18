"""What each model's name means. No other code asks which model it is training or holding.

A recipe is plain data, so that the commands and the data stages can read it without PyTorch.
docs/extending.md shows how to add one.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

from ceclcnn.errors import CeclcnnError


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How a network's training follows the size of the data; `training.plan` works it out."""

    chunk: int
    """The most characters that a training step takes from one text."""
    title_chunk: int | None = None
    """If given, the chunk shrinks to suit shorter texts, and is at least this."""
    cuts_titles: bool = False
    """Read only the first `title_chunk` characters of a title."""
    steps_per_epoch: int
    largest_batch: int
    batch_characters: int | None = None
    epoch_budget: int
    """The epochs are this over the square root of the number of chunks."""
    long_epoch_budget: int
    most_epochs: int
    learning_rate: float
    strided_learning_rate: float | None = None
    """For chunks long enough to pass the paper's strides."""
    weight_decay: float = 0.0
    label_smoothing: float = 0.0


@dataclass(frozen=True)
class TermRecipe:
    kind: ClassVar[str]
    """Names the term in `ceclcnn.terms`, and its learner in `ceclcnn.training.learners`."""

    @property
    def networks(self) -> tuple["NetworkRecipe", ...]:
        return ()


@dataclass(frozen=True, kw_only=True)
class NetworkRecipe(TermRecipe):
    """An encoder and a head, each of which brings its own starting weights."""

    kind = "network"
    encoder: str
    head: str
    code_size: int = 128
    maps: int = 512
    schedule: Schedule
    erasing: bool
    wildcards: bool
    prior_weight: float = 1.0
    """The term's weight in the model, until held-out rows say otherwise."""

    @property
    def networks(self) -> tuple["NetworkRecipe", ...]:
        return (self,)


@dataclass(frozen=True, kw_only=True)
class NgramsRecipe(TermRecipe):
    kind = "ngrams"
    naive_bayes: bool
    """Add naive Bayes to the SVM, and scale the n-grams by how well they tell classes apart."""
    prior_weight: float


@dataclass(frozen=True)
class KernelRecipe:
    """See `ceclcnn.pretrained.kernels`. A height is a share of the encoder's layers."""

    height: float
    degree: int
    ending: bool = False


@dataclass(frozen=True)
class RegressionRecipe:
    """Kernel ridge regression, with the mean of the kernels."""

    kernels: tuple[KernelRecipe, ...]
    prior_weight: float = 2.0
    penalty: float = 0.3


@dataclass(frozen=True, kw_only=True)
class TuningRecipe:
    frozen_height: float
    """The token table and the layers up to here stay as they are."""
    batch_size: int
    learning_rate: float = 1e-4
    head_learning_rate: float


@dataclass(frozen=True, kw_only=True)
class PretrainedRecipe(TermRecipe):
    """An encoder cut at `height`, and tuned under a linear head."""

    kind = "pretrained"
    height: float
    epoch_budget: int
    """The epochs are this over the square root of the number of pieces, and at least 2."""
    most_epochs: int
    many_pieces: int
    with_few: TuningRecipe
    with_many: TuningRecipe
    head_weight: float
    """The head's prior weight."""
    regressions: tuple[RegressionRecipe, ...]


@dataclass(frozen=True)
class EnsembleRecipe(TermRecipe):
    kind = "ensemble"
    members: tuple[NetworkRecipe, ...]

    @property
    def networks(self) -> tuple[NetworkRecipe, ...]:
        return self.members


@dataclass(frozen=True)
class Recipe:
    terms: tuple[TermRecipe, ...]
    revision: int
    """Raised whenever the same data and settings come to give another model."""
    cross_validates: bool = False
    """With few rows, hold each out in turn rather than one small validation split."""
    reads_variants: bool = False
    """Overlook variant kanji, inner spaces and look-alikes, unless the classes need them."""

    @property
    def networks(self) -> list[NetworkRecipe]:
        return [network for term in self.terms for network in term.networks]

    @property
    def is_pretrained(self) -> bool:
        return any(isinstance(term, PretrainedRecipe) for term in self.terms)


_PAPER = NetworkRecipe(
    encoder="paper",
    head="clcnn",
    erasing=True,
    wildcards=True,
    schedule=Schedule(
        chunk=128,
        title_chunk=12,
        steps_per_epoch=16,
        largest_batch=256,
        epoch_budget=1600,
        long_epoch_budget=4100,  # random chunks of long documents never quite repeat
        most_epochs=40,
        learning_rate=0.001,
        strided_learning_rate=0.0003,  # the strided network learns many times slower at 0.001
    ),
)
_SHIMADA = replace(_PAPER, encoder="auto", head="shimada", code_size=64, erasing=False)
_VISUAL = NetworkRecipe(
    encoder="paper",
    head="recurrent",
    maps=400,
    erasing=False,
    wildcards=False,
    schedule=replace(
        _PAPER.schedule,
        title_chunk=10,
        cuts_titles=True,
        largest_batch=400,
        strided_learning_rate=None,
    ),
)
_LOOKUP = replace(_VISUAL, encoder="lookup")
_PLUS_NETWORK = NetworkRecipe(
    encoder="strided",
    head="pooled",
    erasing=True,
    wildcards=True,
    prior_weight=0.4,
    schedule=Schedule(
        chunk=256,
        steps_per_epoch=32,
        largest_batch=1024,  # a step's cost is mostly its distinct glyphs, so titles come cheap
        batch_characters=16_384,
        epoch_budget=4000,
        long_epoch_budget=2400,
        most_epochs=25,
        learning_rate=0.003,
        weight_decay=0.05,
        label_smoothing=0.1,
    ),
)
_PLUS_NGRAMS = NgramsRecipe(naive_bayes=True, prior_weight=1.5)
_PLUS = Recipe((_PLUS_NETWORK, _PLUS_NGRAMS), revision=7, cross_validates=True, reads_variants=True)
_SVM = NgramsRecipe(naive_bayes=False, prior_weight=3.0)
_PRETRAINED = PretrainedRecipe(
    height=10 / 12,  # the top layers serve the encoder's own task, and other classes less well
    epoch_budget=150,
    most_epochs=14,
    many_pieces=1000,
    # A quick head fits a few rows by itself, and leaves the encoder nothing to learn.
    with_few=TuningRecipe(frozen_height=2 / 12, batch_size=16, head_learning_rate=5e-4),
    with_many=TuningRecipe(frozen_height=1 / 12, batch_size=32, head_learning_rate=2e-3),
    head_weight=0.2,
    regressions=(
        RegressionRecipe(
            (KernelRecipe(4 / 12, 2), KernelRecipe(6 / 12, 2, ending=True))
        ),  # for terms
        RegressionRecipe((KernelRecipe(8 / 12, 2), KernelRecipe(10 / 12, 1))),  # for sentences
    ),
)
_MAX_TERMS = (
    replace(_PLUS_NETWORK, prior_weight=0.15),
    replace(_PLUS_NGRAMS, prior_weight=0.45),
    _PRETRAINED,
)

RECIPES = {
    "ceclcnn-plus": _PLUS,
    "ceclcnn-max": replace(_PLUS, terms=_MAX_TERMS, revision=6),
    "ceclcnn": Recipe((_PAPER,), revision=3),
    "ngram-svm": Recipe((_SVM,), revision=5, cross_validates=True),
    "ngram-plus": Recipe((_PLUS_NGRAMS,), revision=4, cross_validates=True),
    "cae-clcnn": Recipe((_SHIMADA,), revision=3),
    "liu-lookup": Recipe((_LOOKUP,), revision=3),
    "liu-visual": Recipe((_VISUAL,), revision=3),
    "liu-ensemble": Recipe((EnsembleRecipe((_VISUAL, _LOOKUP)),), revision=3),
}
DEFAULT_MODEL = "ceclcnn-plus"
PRETRAINED_MODEL = "ceclcnn-max"
BASELINE = "ngram-svm"
AUDITOR = "ngram-plus"


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise CeclcnnError(f"model is {name!r}; choose from {', '.join(RECIPES)}")
    return RECIPES[name]
