"""A model of many words' senses: train it, predict with it, save and load it."""

import json
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ceclcnn.errors import CeclcnnError
from ceclcnn.modelfile import read_model_file, write_model_file
from ceclcnn.progress import log
from ceclcnn.terms.term import State, under, within
from ceclcnn.text import normalise
from ceclcnn.wsd.analysis import analyse, analyser_releases, detect_language
from ceclcnn.wsd.decisions import Decision
from ceclcnn.wsd.features import Describer, Thesaurus
from ceclcnn.wsd.instances import Instance, rows_by_word
from ceclcnn.wsd.layers import Weights
from ceclcnn.wsd.lexicon import Lexicon
from ceclcnn.wsd.networks import Network
from ceclcnn.wsd.recipes import Recipe
from ceclcnn.wsd.standardising import Standardiser
from ceclcnn.wsd.training import WordModel, best_epochs, fit_word, for_each_word, learning_curve
from ceclcnn.wsd.vectors import analyse_all, hold_out, to_matrix, vectorise

if TYPE_CHECKING:
    from ceclcnn.pretrained.encoder import Encoder

UNASSIGNABLE = "U"
"""Senseval's tag for "none of the senses", and the answer for a word that was never seen."""

_KIND, _VERSION = "word-sense", 2
_LEXICON_ARRAYS = ("topics", "usage")
_BATCH = 2_000
# Version 1 joined slots' names with line breaks. One may also be among a name's last three letters.
_VERSION_1_SEPARATOR = re.compile(r"\n(?=[a-z]{3,}[-+\d]*[=:])")


@dataclass
class SenseModel:
    describe: Describer
    slots: dict[str, list[str]]
    words: dict[str, WordModel]
    analysers: dict[str, str]
    """The releases that cut the training text. Files of version 1 do not say."""
    encoder: "Encoder | None" = None

    @classmethod
    def train(
        cls,
        instances: list[Instance],
        recipe: Recipe | None = None,
        *,
        thesaurus: Thesaurus | None = None,
        seed: int = 0,
        jobs: int = -1,
    ) -> Self:
        recipe = recipe or Recipe()
        estimator = recipe.estimator(seed)
        if not any(instance.senses for instance in instances):
            raise CeclcnnError(
                "no instance has a sense; training needs a filled sense column, or <answer> tags"
            )
        language = detect_language(instances)
        analysers = analyser_releases(language)
        encoder = None if recipe.pretrained is None else _encoder_class().load(recipe.pretrained)
        instances = _with_normal_words(instances)
        _warn_of_similar_senses(instances)
        items = analyse_all(instances, language)
        to_tasks = partial(
            vectorise,
            features=recipe.features,
            language=language,
            thesaurus=thesaurus or {},
            targets=_targets(encoder, instances, language),
        )
        if isinstance(estimator, Network):
            _, trial = to_tasks(*hold_out(items, seed))
            if curve := learning_curve(trial, estimator, recipe.unlabelled, jobs=jobs):
                estimator.epochs = best_epochs(curve)
                log.info("the hold-out chose %d epochs", estimator.epochs)
        describe, tasks = to_tasks(items, [])
        fitted = for_each_word(fit_word, tasks, estimator, recipe.unlabelled, jobs=jobs)
        words = {task.word: model for task, model in zip(tasks, fitted, strict=True)}
        slots = {task.word: task.slots for task in tasks}
        return cls(describe, slots, words, analysers, encoder)

    def predict(self, instances: list[Instance]) -> list[str]:
        answers = [UNASSIGNABLE] * len(instances)
        instances, language = _with_normal_words(instances), self.describe.language
        known = [instance for instance in instances if instance.word in self.words]
        targets = _targets(self.encoder, known, language)
        unseen = []
        for word, rows in rows_by_word(instances).items():
            if word not in self.words:
                unseen.append(word)
                continue
            for start in range(0, len(rows), _BATCH):
                batch = rows[start : start + _BATCH]
                contexts = (analyse(instances[row], language) for row in batch)
                inputs = to_matrix(list(map(self.describe, contexts)), self.slots[word])
                if targets is not None and (standardiser := self.describe.standardiser):
                    vectors = np.stack([targets[instances[row]] for row in batch])
                    inputs = standardiser.joined(inputs, vectors, word, language)
                for row, sense in zip(batch, self.words[word].predict(inputs), strict=True):
                    answers[row] = sense
        if unseen:
            log.warning(
                "%d word(s) were not in the training data and get the answer %s: %s",
                len(unseen),
                UNASSIGNABLE,
                ", ".join(unseen[:10]) + ", …" * (len(unseen) > 10),
            )
        return answers

    def save(self, path: Path) -> None:
        arrays: dict[str, np.ndarray] = {}
        lexicon = None
        if (learned := self.describe.lexicon) is not None:
            arrays = {name: getattr(learned, name) for name in _LEXICON_ARRAYS}
            names = ("contexts", "counts", "piece_counts", "lemmas")
            lexicon = {name: getattr(learned, name) for name in names}
        words = []
        for number, (word, model) in enumerate(self.words.items()):
            for depth, weights in enumerate(model.decision.stack):
                arrays[f"{number}.{depth}.matrix"] = weights.matrix
                arrays[f"{number}.{depth}.bias"] = weights.bias
            words.append(
                {
                    "word": word,
                    "senses": model.senses,
                    "layers": len(model.decision.stack),
                    "strongest_only": model.decision.strongest_only,
                }
            )
            # Slots are most of the text, and safetensors limits the header to 100 MB.
            slots = json.dumps(self.slots[word], ensure_ascii=False).encode()
            arrays[f"{number}.slots"] = np.frombuffer(slots, np.uint8)
        encoder = None
        if self.encoder is not None and (standardiser := self.describe.standardiser):
            encoder, own = self.encoder.state()
            arrays |= under("encoder", own)
            arrays["centres"] = np.stack([standardiser.centres[word] for word in self.words])
            arrays["spread"] = standardiser.spread
        header = {
            "language": self.describe.language,
            "analysers": self.analysers,
            "thesaurus": self.describe.thesaurus,
            "lexicon": lexicon,
            "encoder": encoder,
            "words": words,
        }
        write_model_file(path, kind=_KIND, version=_VERSION, header=header, arrays=arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        version, header, arrays = read_model_file(path, kind=_KIND, newest_version=_VERSION)
        lexicon = None
        if header["lexicon"] is not None:
            vectors: dict[str, Any] = {name: arrays[name] for name in _LEXICON_ARRAYS}
            lexicon = Lexicon(**header["lexicon"], **vectors)
        read_slots = _VERSION_1_SEPARATOR.split if version == 1 else json.loads
        slots, words = {}, {}
        for number, entry in enumerate(header["words"]):
            stack = [
                Weights(arrays[f"{number}.{depth}.matrix"], arrays[f"{number}.{depth}.bias"])
                for depth in range(entry["layers"])
            ]
            decision = Decision(stack, entry["strongest_only"])
            words[entry["word"]] = WordModel(entry["senses"], decision)
            slots[entry["word"]] = read_slots(arrays[f"{number}.slots"].tobytes().decode())
        encoder, standardiser = None, None
        if (config := header.get("encoder")) is not None:
            encoder = _encoder_class().restore(State(config, within("encoder", arrays)))
            centres = dict(zip(words, arrays["centres"], strict=True))
            standardiser = Standardiser(centres, arrays["spread"])
        language, analysers = header["language"], header.get("analysers", {})
        _warn_of_other_analysers(path, analysers, analyser_releases(language))
        describe = Describer(language, lexicon, header["thesaurus"], standardiser)
        return cls(describe, slots, words, analysers, encoder)


def _encoder_class() -> "type[Encoder]":
    from ceclcnn.pretrained.encoder import Encoder  # PyTorch takes over a second to import

    return Encoder


def _targets(
    encoder: "Encoder | None", instances: list[Instance], language: str
) -> dict[Instance, np.ndarray] | None:
    if encoder is None:
        return None
    from ceclcnn.wsd.targets import target_vectors

    return target_vectors(encoder, instances, language)


def _warn_of_other_analysers(path: Path, trained: dict[str, str], found: dict[str, str]) -> None:
    if changed := [name for name in trained if trained[name] != found.get(name)]:
        log.warning(
            "%s was trained with another release of %s, which may cut text differently and so "
            "change its answers; train it again, or run: pip install %s",
            path,
            " and ".join(changed),
            " ".join(f"{name}=={trained[name]}" for name in changed),
        )


def _warn_of_similar_senses(instances: list[Instance]) -> None:
    spellings: dict[tuple[str, str], set[str]] = {}
    for instance in instances:
        for sense in instance.senses:
            spellings.setdefault((instance.word, normalise(sense).casefold()), set()).add(sense)
    for (word, _), senses in spellings.items():
        if len(senses) > 1:
            log.warning(
                "%s has the senses %s, which differ only in how they are typed; they are kept "
                "apart, so spell them alike if they are one sense",
                word,
                " and ".join(map(repr, sorted(senses))),
            )


def _with_normal_words(instances: list[Instance]) -> list[Instance]:
    return [replace(instance, word=normalise(instance.word)) for instance in instances]
