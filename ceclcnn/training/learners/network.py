"""Train a network, from glyphs to a term that is ready to score texts.

Rows that were held out are learnt by training on for a little, at a lower rate, which costs far
less than starting again.
"""

import math
from copy import deepcopy
from dataclasses import replace

import numpy as np

from ceclcnn.examples import Examples
from ceclcnn.glyphs.fonts import Font, draw_glyphs
from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.network import Network
from ceclcnn.networks.runtime import computing, seeded
from ceclcnn.progress import log
from ceclcnn.recipes import NetworkRecipe
from ceclcnn.spans import Spans, checked_alphabet
from ceclcnn.terms.network import NetworkTerm
from ceclcnn.terms.term import WeightedTerm
from ceclcnn.training.batches import Augmentation, Batches
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.learners.learner import Job, Learner
from ceclcnn.training.plan import Plan, make_plan
from ceclcnn.training.trainer import Trainer

# Shares of the planned epochs. Together they keep a fit within half as long again as one run.
_TRAINING_ON = 0.12
_EACH_OF_SEVERAL_FOLDS = 1 / 3
_AFTER_SEVERAL_FOLDS = 0.5


class NetworkLearner(Learner):
    recipe: NetworkRecipe

    def __init__(self, recipe: NetworkRecipe, job: Job) -> None:
        super().__init__(recipe, job)
        self.prior_weights = [recipe.prior_weight]
        self.settings = job.settings.in_effect(recipe)
        self.hardware = Hardware.find(self.settings.training)
        self.fonts = [Font.read(name) for name in self.settings.fonts]
        checked_alphabet(job.examples.texts.alphabet())
        self._glyphs: dict[int, np.ndarray] = {}
        if job.atlas:
            self._glyphs |= zip(job.atlas.code_points.tolist(), job.atlas.images, strict=True)

    @computing(gradients=True)
    def tune(self) -> None:
        folds, several = self.job.folds, len(self.job.folds) > 1
        lengths = (self.job.examples if several else folds[0].train).texts.lengths
        self.plan = plan = make_plan(lengths, self.recipe.schedule, self.settings.training)
        log.info(
            "training on %s: %d chunks of up to %d characters a step",
            self.hardware.device, plan.batch_size, plan.chunk,
        )  # fmt: skip
        if plan.beginnings_only and (cut := np.mean(lengths > plan.chunk)):
            log.info(
                "%s reads only the first %d characters, and %.0f%% of the texts are longer",
                self.settings.model, plan.chunk, 100 * cut,
            )  # fmt: skip
        if several:
            plan = replace(plan, epochs=math.ceil(_EACH_OF_SEVERAL_FOLDS * plan.epochs))
        self._of_fold = []
        for fold in folds:
            alphabet = fold.train.texts.alphabet()
            term, self.history = self._train(
                self._new_network(alphabet),
                alphabet,
                fold.train,
                plan.chunks_of(fold.train.texts.lengths),
                plan,
                fold.held_out,
            )
            self._of_fold.append(term)
        self._latest = self._of_fold[-1]

    def scores(self, fold: int, texts: Spans) -> list[np.ndarray]:
        return [self._of_fold[fold].scores(texts)]

    @computing(gradients=True)
    def learn(self, examples: Examples, new: np.ndarray, weights: np.ndarray) -> WeightedTerm:
        cut_short = len(self._of_fold) > 1 and self._latest is self._of_fold[-1]
        if new.any():
            passes = self.plan.epochs * (_AFTER_SEVERAL_FOLDS if cut_short else _TRAINING_ON)
            rate = self.plan.learning_rate * (1 if cut_short else 0.5)
            plan = replace(self.plan, epochs=max(1, round(passes)), learning_rate=rate)
            chunks = _thinned(plan.chunks_of(examples.texts.lengths), new, passes)
            alphabet = _followed_by_others(self._latest.alphabet, examples.texts)
            log.info("training on, with %d more rows", new.sum())
            network = deepcopy(self._latest.network)
            self._latest, _ = self._train(network, alphabet, examples, chunks, plan, examples[:0])
        return WeightedTerm(self._latest, float(weights[0]))

    def _new_network(self, alphabet: np.ndarray) -> Network:
        sizes = self.settings.network
        architecture = Architecture(
            encoder=self.recipe.encoder,
            head=self.recipe.head,
            code_size=sizes.code_size or self.recipe.code_size,
            maps=sizes.maps or self.recipe.maps,
            classes=self.job.classes,
            chunk=self.plan.chunk,
            characters=len(alphabet),
            several_labels=self.job.examples.several_labels,
            float32_only=self.settings.training.precision == "float32",
        )
        with seeded(self.settings.seed):
            network = Network(architecture)
            network.initialise(self._images_of(alphabet))
        return network

    def _train(
        self,
        network: Network,
        alphabet: np.ndarray,
        examples: Examples,
        chunks: np.ndarray,
        plan: Plan,
        validation: Examples,
    ) -> tuple[NetworkTerm, list[dict[str, float]]]:
        # Training characters come first, so that nothing about training depends on validation text.
        with_validation = _followed_by_others(alphabet, validation.texts)
        images = self._images_of(with_validation)
        seen = network.to(self.hardware.device).tensor(images[: len(alphabet)])
        network.architecture = replace(network.architecture, characters=len(alphabet))
        network.encoder.train_on(seen)
        augmentation = Augmentation(images, self.settings, network.architecture.code_size)
        batches = Batches(examples, chunks, with_validation, plan, augmentation)
        history = Trainer(network, batches, self.hardware).run(validation, self.job.checkpoints)
        codes = network.encoder.encode_alphabet(seen)
        return NetworkTerm.of(network, alphabet, codes, self.fonts), history

    def _images_of(self, alphabet: np.ndarray) -> np.ndarray:
        undrawn = [code for code in alphabet.tolist() if code not in self._glyphs]
        self._glyphs |= zip(undrawn, draw_glyphs(undrawn, self.fonts)[0], strict=True)
        return np.array([self._glyphs[code] for code in alphabet.tolist()])


def _followed_by_others(alphabet: np.ndarray, texts: Spans) -> np.ndarray:
    return checked_alphabet(np.append(alphabet, np.setdiff1d(texts.alphabet(), alphabet)))


def _thinned(chunks: np.ndarray, new: np.ndarray, passes: float) -> np.ndarray:
    """For less than one pass: all the new rows' chunks, among at least half as many old ones."""
    wanted = max(passes * chunks.sum() - chunks[new].sum(), chunks[new].sum() / 2)
    share = min(1, wanted / chunks[~new].sum())
    return np.where(new, chunks, np.random.default_rng(0).binomial(chunks, share))
