"""A trained model: a weighted sum of terms, its decision rule, and its file."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, reduce
from operator import iadd
from pathlib import Path
from typing import Any, Self

import numpy as np

from ceclcnn.calibration import Acceptance, Calibration
from ceclcnn.cascade import Cascade
from ceclcnn.compiled import in_parallel
from ceclcnn.errors import CeclcnnError
from ceclcnn.modelfile import damaged, read_model_file, write_model_file
from ceclcnn.reading.reading import Reading
from ceclcnn.rules import OneClass, Rule, SeveralLabels
from ceclcnn.schema import FORMAT_VERSION, KIND, Header, Label, migrated
from ceclcnn.spans import Spans
from ceclcnn.terms.term import (
    CodeSpace,
    State,
    WeightedTerm,
    restore_terms,
    terms_state,
    under,
    within,
)
from ceclcnn.text import normalised_spans

_CLASSES_A_CHARACTER = 3  # scoring them for a text takes about as long as a character does


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """How a model came to be. No probability depends on it."""

    settings: dict[str, Any]
    """As `Settings.options` gave them in the release that trained the model."""
    revision: int
    """Of its recipe."""
    history: list[dict[str, float]]
    """Losses and accuracies of each epoch."""
    rows: int | None = None
    """How many it learnt from."""
    columns: dict[str, Any] = field(default_factory=dict)
    """The options that found the texts and labels in the training file."""
    scores: dict[str, float] = field(default_factory=dict)
    """What `train` measured on held-out rows."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    classes: list[Label]
    """The labels, of the type that training was given, in the order of the scores' columns."""
    reading: Reading | None
    """Without one, as before format version 3, the terms see the normalised text as it is."""
    terms: list[WeightedTerm]
    calibration: Calibration | None
    """Without one, likewise, the probabilities are the scores' softmax."""
    cascade: Cascade | None = None
    """Without one, every term scores every text."""
    rule: Rule
    acceptance: Acceptance | None
    long_documents: bool
    provenance: Provenance
    seen: np.ndarray
    """The twin keys of the texts that it learnt from."""
    format_version: int = FORMAT_VERSION
    """Of the file that it was loaded from."""

    @property
    def name(self) -> str:
        return self.provenance.settings["model"]

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.classes))

    @property
    def several_labels(self) -> bool:
        return isinstance(self.rule, SeveralLabels)

    def recording(self, **provenance: Any) -> Self:
        return replace(self, provenance=replace(self.provenance, **provenance))

    def scores(self, texts: Spans) -> np.ndarray:
        """(texts, classes): the weighted sum of the terms, for texts as they are read."""
        if self.cascade is None:
            return self._sum(texts, self.terms)
        quick = self._sum(texts, self._terms(slow=False))
        doubts, slow = self.cascade.doubts(quick), np.zeros_like(quick)
        slow[doubts > 0] = self._sum(texts[doubts > 0], self._terms(slow=True))
        return self.cascade.joined(quick, slow, doubts[:, None])

    def _terms(self, *, slow: bool) -> list[WeightedTerm]:
        return [each for each in self.terms if each.term.slow == slow]

    def _sum(self, texts: Spans, terms: list[WeightedTerm]) -> np.ndarray:
        if not (terms and len(texts)):
            return np.zeros((len(texts), len(self.classes)))
        return reduce(iadd, (weight * term.scores(texts).astype(float) for term, weight in terms))

    def read(self, texts: Spans) -> tuple[Spans, np.ndarray]:
        """What the terms see of normalised texts, and which of their characters that leaves."""
        if self.reading is None:
            return texts, np.ones(texts.size, dtype=bool)
        return self.reading.read(texts, self.code_space.fonts if self.code_space else ())

    def logits(self, texts: Spans) -> np.ndarray:
        texts, _ = self.read(texts)
        scores = self.scores(texts)
        return self.calibration.logits(scores, texts, self.rule) if self.calibration else scores

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Each character's part in `logits @ direction`, through every term."""
        text, kept = self.read(text)
        direction = direction * self.calibration.slopes if self.calibration else direction
        doubt = 1
        if self.cascade:
            (doubt,) = self.cascade.doubts(self._sum(text, self._terms(slow=False)))
        quick, slow = np.zeros((2, len(kept)))
        for term, weight in self.terms if kept.any() else ():
            if doubt or not term.slow:
                (slow if term.slow else quick)[kept] += weight * term.attribute(text, direction)
        parts = self.cascade.joined(quick, slow, doubt) if self.cascade else quick + slow
        return parts * self.calibration.scales(text) if self.calibration else parts

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, classes), from raw texts."""
        probabilities = np.empty((len(texts), len(self.classes)))
        for block, own in self.probability_blocks(normalised_spans(texts)):
            probabilities[block] = own
        return probabilities

    def probability_blocks(self, texts: Spans) -> Iterator[tuple[slice, np.ndarray]]:
        overhead = 1 + len(self.classes) // _CLASSES_A_CHARACTER
        for block in texts.scoring_blocks(len(self.classes)):
            if len(own := texts[block]) > 1 and all(term.is_compiled for term, _ in self.terms):
                # Each thread takes its texts through every step. Otherwise the steps share out.
                yield block, np.concatenate(in_parallel(self._probabilities, own, overhead))
            else:
                yield block, self._probabilities(own)

    def _probabilities(self, texts: Spans) -> np.ndarray:
        return self.rule.probabilities(self.logits(texts))

    def answers(self, texts: Spans) -> tuple[np.ndarray, np.ndarray]:
        """The rule's answer for each text, and the probability that it is right."""
        blocks = [self.rule.decide(each) for _, each in self.probability_blocks(texts)]
        if len(blocks) < 2:
            return blocks[0] if blocks else self.rule.decide(np.empty((0, len(self.classes))))
        answers, confidence = map(np.concatenate, zip(*blocks, strict=True))
        return answers, confidence

    def accepts(self, confidence: np.ndarray, target_precision: float) -> np.ndarray:
        if not 0 < target_precision < 1:
            raise CeclcnnError(
                f"the target precision is {target_precision:g}; give a fraction, such as 0.95"
            )
        if self.acceptance is None:
            raise CeclcnnError(
                "this model was saved before release 0.3.0, and has no record of its precision; "
                "train it again"
            )
        return self.acceptance.precision_at(confidence) >= target_precision

    @cached_property
    def code_space(self) -> CodeSpace | None:
        return next(filter(None, (term.code_space for term, _ in self.terms)), None)

    def required_code_space(self) -> CodeSpace:
        if self.code_space is None:
            raise CeclcnnError(f"a {self.name} model has no network, so no glyph codes")
        return self.code_space

    def run_on(self, device: str) -> None:
        if device not in ("auto", "cpu", "cuda"):
            raise CeclcnnError(f"device is {device!r}; choose from auto, cpu, cuda")
        for term, _ in self.terms:
            term.run_on(device)

    def save(self, path: Path) -> None:
        terms, arrays = terms_state(self.terms)
        reading = self.reading.state() if self.reading else None
        calibration = self.calibration.state() if self.calibration else None
        header = Header(
            classes=self.classes,
            terms=terms["terms"],
            reading=reading.header if reading else None,
            calibration=calibration.header if calibration else None,
            cascade=asdict(self.cascade) if self.cascade else None,
            thresholds=self.rule.thresholds if isinstance(self.rule, SeveralLabels) else None,
            acceptance=asdict(self.acceptance) if self.acceptance else None,
            long_documents=self.long_documents,
            provenance=asdict(self.provenance),
        )
        arrays |= under("reading", reading.arrays if reading else {})
        arrays |= under("calibration", calibration.arrays if calibration else {})
        arrays["seen"] = self.seen
        write_model_file(path, kind=KIND, version=FORMAT_VERSION, header={**header}, arrays=arrays)

    @classmethod
    def load(cls, path: Path, device: str | None = None) -> Self:
        """By default it runs where `default_device` says."""
        version, header, arrays = read_model_file(path, kind=KIND, newest_version=FORMAT_VERSION)
        try:
            model = cls._restore(migrated(version, State(header, arrays)), version)
        except CeclcnnError:
            raise
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(path) from error
        model.run_on(device or model.default_device)
        return model

    @property
    def default_device(self) -> str:
        """One that was trained on a GPU still opens where there is none."""
        return "cpu" if self.provenance.settings.get("device") == "cpu" else "auto"

    @classmethod
    def _restore(cls, state: State, version: int) -> Self:
        header, arrays = state
        reading, calibration = (
            State(header[n], within(n, arrays)) for n in ("reading", "calibration")
        )
        return cls(
            classes=header["classes"],
            reading=Reading.restore(reading) if reading.header else None,
            terms=restore_terms(state),
            calibration=Calibration.restore(calibration) if calibration.header else None,
            cascade=Cascade(**header["cascade"]) if header["cascade"] else None,
            rule=SeveralLabels(header["thresholds"]) if header["thresholds"] else OneClass(),
            acceptance=Acceptance(**header["acceptance"]) if header["acceptance"] else None,
            long_documents=header["long_documents"],
            provenance=Provenance(**header["provenance"]),
            seen=arrays.get("seen", np.empty(0, dtype=np.int64)),
            format_version=version,
        )
