"""Fit the pretrained term: tune the encoder, then regress the classes on its tokens' vectors.

The encoder is tuned once. Rows that were held out are then learnt by the regression, which is
exact and needs only one pass through the encoder.
"""

import math
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ceclcnn.examples import Examples
from ceclcnn.networks.runtime import computing
from ceclcnn.pretrained.encoder import Encoder, Vectors
from ceclcnn.pretrained.kernels import Bags, Kernel, Readout, solve_ridge
from ceclcnn.progress import log
from ceclcnn.recipes import KernelRecipe, PretrainedRecipe
from ceclcnn.rules import indicators
from ceclcnn.spans import Spans
from ceclcnn.terms.pretrained import PretrainedTerm, Scorer, scores_of
from ceclcnn.terms.term import WeightedTerm
from ceclcnn.training.finetuning import Tuned, Tuning, fine_tune
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.learners.learner import Job, Learner
from ceclcnn.windows import LONGEST_PIECE

# Past these, a random sample is learnt. The regression's time and memory grow as their squares.
MOST_TUNING_CHARACTERS = 3_000_000
MOST_KERNEL_TOKENS, MOST_KERNEL_PIECES = 120_000, 12_000
_TOKENS_FOR_A_CENTRE = 8000
_EACH_OF_SEVERAL_FOLDS = 0.5
"""A share of the planned epochs."""
# With few pieces the folds read the frozen encoder, which leaves all the time to the last tuning.
# On validation data a tuned encoder's regressions are this much bolder for the same evidence.
_BOLDNESS_OF_TUNING = 1.7


class PretrainedLearner(Learner):
    recipe: PretrainedRecipe
    slow = PretrainedTerm.slow

    @computing(gradients=False)
    def __init__(self, recipe: PretrainedRecipe, job: Job) -> None:
        super().__init__(recipe, job)
        self.prior_weights = [
            recipe.head_weight,
            *(each.prior_weight for each in recipe.regressions),
        ]
        self.hardware = Hardware.find(job.settings.training)
        whole = Encoder.load(job.settings.pretrained)
        self.layers = whole.depth
        self.encoder = whole.cut(self._layer(recipe.height))
        self.encoder.network.to(self.hardware.device)
        # Every row has a piece, so the first rows are enough to count.
        self._few = len(self._pieces(job.examples[: recipe.many_pieces])) < recipe.many_pieces

    @property
    def _frozen_folds(self) -> bool:
        return self._few and len(self.job.folds) > 1

    @computing(gradients=False)
    def tune(self) -> None:
        several, self._of_fold = len(self.job.folds) > 1, []
        for fold in self.job.folds:
            if self._frozen_folds:
                tuned = self._without_head(self.encoder)
            else:
                tuned = self._tuned(fold.train, _EACH_OF_SEVERAL_FOLDS if several else 1)
            self._of_fold.append((tuned.encoder, self._scorers(tuned, fold.train)))
        self._final = None if several else tuned

    def scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        boldness = _BOLDNESS_OF_TUNING if self._frozen_folds else 1
        return [boldness * each for each in scores_of(*self._of_fold[fold], texts)]

    @computing(gradients=False)
    def learn(self, examples: Examples, new: np.ndarray, weights: np.ndarray) -> WeightedTerm:
        self._of_fold.clear()
        self._final = self._final or self._tuned(examples, 1)
        parts = list(zip(weights.tolist(), self._scorers(self._final, examples), strict=True))
        readouts = [
            replace(readout, coefficients=weight * readout.coefficients)
            for weight, part in parts
            for readout in part.readouts
        ]
        bias = weights @ np.array([part.bias for _, part in parts])
        scorer = Scorer(readouts, parts[0][0] * self._final.head, bias)
        return WeightedTerm(PretrainedTerm(self._final.encoder, scorer), 1.0)

    def _layer(self, height: float) -> int:
        return max(1, round(height * self.layers))

    def _pieces(self, examples: Examples) -> Examples:
        """Pieces of tokens in random order, so that any first part of them is a fair sample."""
        generator = np.random.default_rng(self.job.settings.seed)
        examples = examples.pieces(LONGEST_PIECE)
        examples = examples[generator.permutation(len(examples))]
        examples = examples[: _fitting(examples, MOST_TUNING_CHARACTERS)]
        tokenised = self.encoder.tokenised(examples.texts)
        pieces = replace(examples[tokenised.owners], texts=tokenised.pieces)
        weights = pieces.weights
        if self.job.long_documents:  # an author who wrote more is no likelier to be asked for
            weights = weights / np.bincount(pieces.strata)[pieces.strata]
        return replace(pieces, weights=weights / weights.mean())[generator.permutation(len(pieces))]

    @computing(gradients=False)
    def _tuned(self, examples: Examples, share_of_epochs: float) -> Tuned:
        pieces, recipe = self._pieces(examples), self.recipe
        own = recipe.with_few if self._few else recipe.with_many
        epochs = np.clip(recipe.epoch_budget / math.sqrt(len(pieces)), 2, recipe.most_epochs)
        tuning = Tuning(
            frozen_layers=self._layer(own.frozen_height),
            epochs=round(share_of_epochs * epochs),
            batch_size=own.batch_size,
            learning_rate=own.learning_rate,
            head_learning_rate=own.head_learning_rate,
            seed=self.job.settings.seed,
        )
        log.info(
            "tuning layers %d to %d of the encoder on %s: %d epochs of %d pieces",
            tuning.frozen_layers + 1, self.encoder.depth, self.hardware.device,
            tuning.epochs, len(pieces),
        )  # fmt: skip
        sample = pieces.texts[: _fitting(pieces, _TOKENS_FOR_A_CENTRE)]
        tuned = fine_tune(
            self.encoder,
            pieces,
            tuning,
            last_means=torch.cat([each.means(-1) for _, each in self.encoder.batches(sample)]),
            classes=self.job.classes,
            hardware=self.hardware,
            checkpoints=self.job.checkpoints,
        )
        # A head that has learnt a few rows adds only overconfidence to the regressions.
        return self._without_head(tuned.encoder) if self._few else tuned

    def _without_head(self, encoder: Encoder) -> Tuned:
        head = torch.zeros(encoder.size, self.job.classes, device=encoder.device)
        return Tuned(encoder, head, np.zeros(self.job.classes, np.float32))

    @computing(gradients=False)
    def _scorers(self, tuned: Tuned, examples: Examples) -> list[Scorer]:
        """The head, and then each regression."""
        pieces = self._pieces(examples)[:MOST_KERNEL_PIECES]
        pieces = pieces[: _fitting(pieces, MOST_KERNEL_TOKENS)]
        order, bags = self._bags(tuned.encoder, pieces)
        classes, scorers = self.job.classes, [Scorer([], tuned.head, tuned.bias)]
        targets = tuned.head.new_tensor(indicators(pieces.labels[order], classes))
        weights = targets.new_tensor(pieces.weights[order])
        even = 1 / 2 if pieces.several_labels else 1 / classes
        for regression in self.recipe.regressions:
            own, gram = [bags[each] for each in regression.kernels], _square(weights)
            for kernel, anchors in own:
                kernel.add_gram(gram, anchors, 1 / len(own))
            coefficients = solve_ridge(gram, targets - even, weights, regression.penalty)
            readouts = [Readout(*each, coefficients / len(own)).compacted() for each in own]
            intercept = coefficients.sum(0).cpu().numpy()
            scorers.append(Scorer(readouts, torch.zeros_like(tuned.head), intercept))
        return scorers

    def _bags(
        self, encoder: Encoder, pieces: Examples
    ) -> tuple[np.ndarray, dict[KernelRecipe, tuple[Kernel, Bags]]]:
        """The order in which the pieces were encoded, and every kernel with its bags of them."""
        count = _fitting(pieces, _TOKENS_FOR_A_CENTRE)
        sample = list(encoder.batches(pieces.texts[:count]))
        rest = ((count + batch, each) for batch, each in encoder.batches(pieces.texts[count:]))
        kernels = {
            each: self._kernel(each, [vectors for _, vectors in sample])
            for regression in self.recipe.regressions
            for each in regression.kernels
        }
        order, parts = [], {each: list[Bags]() for each in kernels}
        for batch, vectors in chain(sample, rest):
            order.append(batch)
            for each, kernel in kernels.items():
                parts[each].append(kernel.bags(vectors))
        bags = {each: (kernel, Bags.joined(parts.pop(each))) for each, kernel in kernels.items()}
        return np.concatenate(order), bags

    def _kernel(self, recipe: KernelRecipe, sample: list[Vectors]) -> Kernel:
        layer = self._layer(recipe.height)
        centre = torch.cat([vectors.means(layer) for vectors in sample]).mean(0)
        return Kernel(layer, recipe.degree, recipe.ending, centre)


def _square(column: Tensor) -> Tensor:
    return column.new_zeros(len(column), len(column))


def _fitting(examples: Examples, symbols: int) -> int:
    """How many of the first examples have at most this many symbols together."""
    return int(np.searchsorted(np.cumsum(examples.texts.lengths), symbols, side="right"))
