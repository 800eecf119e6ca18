"""The stacked denoising autoencoder (SdA) and the multilayer perceptron, as estimators."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.decisions import Decision, DecisionClassifier
from ceclcnn.wsd.descent import Penalty, fine_tune, pretrain
from ceclcnn.wsd.layers import Weights, centred_sigmoid

EPOCHS_A_STAGE = 10

_STRUCTURE = re.compile(r"a(-(a|(a/)?[1-9][0-9]{0,5}))*-b")
_MAX_WEIGHTS = 200_000_000


def layer_widths(structure: str, features: int, senses: int) -> list[int]:
    """Read the paper's notation: `a` is the number of features and `b` of senses."""
    if not _STRUCTURE.fullmatch(structure):
        raise CeclcnnError(
            f"cannot read the structure {structure!r}; write a-a/4-a/16-b or a-128-b"
        )
    hidden = [
        max(features // int(part[2:] or 1), 1) if part[0] == "a" else int(part)
        for part in structure.split("-")[1:-1]
    ]
    widths = [features, *hidden, senses]
    if (size := sum(below * above for below, above in pairwise(widths))) > _MAX_WEIGHTS:
        raise CeclcnnError(
            f"{structure} makes {size:,} weights for {features:,} features and the limit is "
            f"{_MAX_WEIGHTS:,}; choose narrower layers"
        )
    return widths


class Network(DecisionClassifier):
    """Sigmoid layers under a softmax. Subclasses say how the lower ones are pre-trained."""

    structure: str
    rate: float
    epochs: int
    l1: float
    l2: float
    dropout: float
    gain: float
    random_state: int | None

    def fit(self, X: Any, y: Any, unlabelled: Any = None) -> Self:
        for _ in self.staged_fit(X, y, unlabelled, every=self.epochs):
            pass
        return self

    def staged_fit(
        self, X: Any, y: Any, unlabelled: Any = None, *, every: int = EPOCHS_A_STAGE
    ) -> Iterator[int]:
        """Fit, pausing every few epochs with the estimator as that many would leave it."""
        self._require("epochs", self.epochs >= 1, "1 or more")
        self._require("rate", self.rate > 0, "above 0")
        self._require("dropout", 0 <= self.dropout < 1, "from 0 to below 1")
        self._require("l1", self.l1 >= 0, "0 or more")
        self._require("l2", self.l2 >= 0, "0 or more")
        inputs, labels = self._training_data(X, y)
        generator = np.random.default_rng(self.random_state)
        widths = layer_widths(self.structure, inputs.shape[1], len(self.classes_))
        stack = initial_stack(widths, self.gain, generator)
        unpenalised = self._pretrain(stack, inputs, unlabelled, generator)
        has_sparse_penalty = self.l1 > 0 and unpenalised == 0
        descent = fine_tune(
            stack,
            inputs,
            labels,
            rate=self.rate,
            penalty=Penalty(self.l1, self.l2, unpenalised),
            dropout=self.dropout,
            gram_form=len(labels) < inputs.shape[1] and not has_sparse_penalty,
            generator=generator,
        )
        for epoch, layers in enumerate(islice(descent, self.epochs), start=1):
            if epoch % every == 0 or epoch == self.epochs:
                self.decision_ = Decision([layer.weights() for layer in layers])
                if not np.isfinite(self.decision_.stack[-1].matrix).all():
                    raise CeclcnnError(f"training diverged by epoch {epoch}; lower the rates")
                yield epoch

    def predict_proba(self, X: Any) -> np.ndarray:
        return softmax(self._scores(X), axis=1)

    def _pretrain(
        self,
        stack: list[Weights],
        inputs: sparse.csr_array,
        unlabelled: Any,
        generator: np.random.Generator,
    ) -> int:
        """Return how many of the lower layers are free of the penalties."""
        return 0

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise CeclcnnError(f"{name} is {getattr(self, name)!r} and must be {wanted}")


def initial_stack(widths: list[int], gain: float, generator: np.random.Generator) -> list[Weights]:
    """Glorot's uniform weights times `gain` (4 is his for sigmoids), and an output layer of 0."""
    stack = []
    for below, above in pairwise(widths[:-1]):
        matrix = generator.random((below, above), np.float32) - 0.5
        matrix *= 2 * gain * math.sqrt(6 / (below + above))
        stack.append(Weights(matrix, np.zeros(above, np.float32)))
    return [*stack, Weights(np.zeros(widths[-2:], np.float32), np.zeros(widths[-1], np.float32))]


class MultilayerPerceptron(Network):
    """The defaults are the paper's smaller MLP. `l2` is in its square-root form."""

    def __init__(
        self,
        *,
        structure: str = "a-a/16-b",
        rate: float = 0.1,
        epochs: int = 200,
        l1: float = 0.0,
        l2: float = 0.0001,
        dropout: float = 0.0,
        gain: float = 4.0,
        random_state: int | None = 0,
    ) -> None:
        self.structure, self.rate, self.epochs = structure, rate, epochs
        self.l1, self.l2, self.dropout = l1, l2, dropout
        self.gain, self.random_state = gain, random_state


class StackedDenoisingAutoencoder(Network):
    """Niwa and Ma's learner. The defaults are our tuning for the weighted features.

    Every hidden layer is an autoencoder with its own `corruption` level, except that the last is
    the perceptron's if `top` is "mlp". The penalties act in fine-tuning: on the top alone, as in
    the paper, or on all layers if `penalise_encoders`. `fit` pre-trains on `unlabelled` rows too.
    """

    def __init__(
        self,
        *,
        structure: str = "a-128-b",
        top: str = "lr",
        corruption: Sequence[float] = (0.3,),
        pretrain_rate: float = 0.1,
        pretrain_epochs: int = 20,
        rate: float = 0.5,
        epochs: int = 200,
        l1: float = 0.0,
        l2: float = 0.0,
        penalise_encoders: bool = False,
        dropout: float = 0.0,
        gain: float = 4.0,
        random_state: int | None = 0,
    ) -> None:
        self.structure, self.top, self.corruption = structure, top, corruption
        self.pretrain_rate, self.pretrain_epochs = pretrain_rate, pretrain_epochs
        self.rate, self.epochs = rate, epochs
        self.l1, self.l2, self.penalise_encoders = l1, l2, penalise_encoders
        self.dropout, self.gain, self.random_state = dropout, gain, random_state

    def _pretrain(
        self,
        stack: list[Weights],
        inputs: sparse.csr_array,
        unlabelled: Any,
        generator: np.random.Generator,
    ) -> int:
        self._require("top", self.top in ("lr", "mlp"), "'lr' or 'mlp'")
        self._require("pretrain_rate", self.pretrain_rate > 0, "above 0")
        encoders = stack[: -1 if self.top == "lr" else -2]
        self._require(
            "corruption",
            len(self.corruption) == len(encoders) and all(0 <= at < 1 for at in self.corruption),
            f"{len(encoders)} levels from 0 to below 1, one for each autoencoder of "
            f"{self.structure} under an {self.top.upper()} top",
        )
        if unlabelled is not None and np.shape(unlabelled)[0]:
            inputs = sparse.vstack([inputs, self._like_training(unlabelled)], format="csr")
        for encoder, level in zip(encoders, self.corruption, strict=True):
            pretrain(
                encoder,
                inputs,
                corruption=level,
                rate=self.pretrain_rate,
                epochs=self.pretrain_epochs,
                generator=generator,
            )
            inputs = centred_sigmoid(inputs @ encoder.matrix + encoder.bias)
        return 0 if self.penalise_encoders else len(encoders)
