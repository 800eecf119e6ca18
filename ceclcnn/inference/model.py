"""A trained model. Its score for a class is the n-gram model's plus a multiple of the network's.

Either part may be absent. The multiples are fitted on validation data, so the softmax of the
scores is a calibrated probability.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ceclcnn.errors import CeclcnnError
from ceclcnn.inference.reader import GlyphReader
from ceclcnn.modelfile import read_model_file, write_model_file
from ceclcnn.ngrams.linear import NgramModel
from ceclcnn.settings import Settings
from ceclcnn.spans import Spans
from ceclcnn.text import normalise

FORMAT_VERSION = 2
"""Version 2 only adds to version 1: the comparators' networks, and `partner`."""
_KIND = "text classifier"
_SCORES_A_STEP = 2_000_000
_PARTS = {
    "ngrams": NgramModel.from_state,
    "reader": GlyphReader.from_state,
    "partner": GlyphReader.from_state,
}

Label = str | int | float | bool


@dataclass(frozen=True)
class Model:
    classes: list[Label]
    """The labels, of the type that training was given, in the order of the scores' columns."""
    settings: Settings
    ngrams: NgramModel | None = None
    reader: GlyphReader | None = None
    partner: GlyphReader | None = None
    """An ensemble's second network. The two count as one, with the mean of their softmaxes."""
    network_weight: float = 0.0
    long_documents: bool = False
    history: list[dict[str, float]] = field(default_factory=list)
    """Losses and accuracies of each epoch."""

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.classes))

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, classes), from raw texts."""
        return softmax(self.scores(Spans.of([normalise(text) for text in texts])))

    def best_classes(self, texts: Sequence[str], count: int) -> dict[str, object]:
        """The columns prediction and confidence, then prediction_2, confidence_2 and so on."""
        count = min(count, len(self.classes))
        ranks, confidences = np.empty((len(texts), count), dtype=int), np.empty((len(texts), count))
        step = _SCORES_A_STEP // len(self.classes)
        for part in (slice(start, start + step) for start in range(0, len(texts), step)):
            probabilities = self.probabilities(texts[part])
            ranks[part] = np.argsort(-probabilities, axis=1, kind="stable")[:, :count]
            confidences[part] = np.take_along_axis(probabilities, ranks[part], axis=1)
        labels, columns = np.array(self.labels, dtype=object), dict[str, object]()
        for rank in range(count):
            suffix = f"_{rank + 1}" if rank else ""
            columns[f"prediction{suffix}"] = labels[ranks[:, rank]]
            columns[f"confidence{suffix}"] = confidences[:, rank].round(4)
        return columns

    def scores(self, texts: Spans) -> np.ndarray:
        """(texts, classes), from normalised texts."""
        scores = np.zeros((len(texts), len(self.classes)))
        if self.ngrams and len(texts):
            scores += self.ngrams.scores(texts, threads=torch.get_num_threads())
        if self.reader and len(texts):
            scores += self.network_weight * self._network_scores(self.reader, texts)
        return scores

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """Each character's part in `scores @ direction`, through both parts of the model."""
        parts = np.zeros(text.lengths[0])
        if self.ngrams and len(parts):
            parts += self.ngrams.attribute(text, direction)
        if self.reader and len(parts):
            parts += self.network_weight * self._network_parts(self.reader, text, direction)
        return parts

    def _network_scores(self, reader: GlyphReader, texts: Spans) -> np.ndarray:
        if self.partner is None:
            return reader.scores(texts)
        return np.log(sum(_floored_softmax(each, texts) for each in (reader, self.partner)) / 2)

    def _network_parts(self, reader: GlyphReader, text: Spans, direction: np.ndarray) -> np.ndarray:
        if self.partner is None:
            return reader.attribute(text, direction)
        members = reader, self.partner
        chances = np.vstack([_floored_softmax(member, text) for member in members])
        # `direction`, carried back through the logarithm, the mean and each member's softmax.
        shares = direction * chances / chances.sum(axis=0)
        slopes = shares - chances * shares.sum(axis=1, keepdims=True)
        return reader.attribute(text, slopes[0]) + self.partner.attribute(text, slopes[1])

    def glyph_reader(self) -> GlyphReader:
        if self.reader is None:
            raise CeclcnnError(f"a {self.settings.model} model has no network, so no glyph codes")
        return self.reader

    def save(self, path: Path) -> None:
        # The fonts travel inside the file; where they lay on this machine is nobody's business.
        font_names = [Path(font).name for font in self.settings.fonts]
        header: dict[str, Any] = {
            "classes": self.classes,
            "settings": self.settings.model_dump() | {"fonts": font_names},
            "network_weight": self.network_weight,
            "long_documents": self.long_documents,
            "history": self.history,
        }
        arrays: dict[str, np.ndarray] = {}
        for name in _PARTS:
            if part := getattr(self, name):
                header[name], own = part.state()
                arrays |= {f"{name}/{key}": array for key, array in own.items()}
        write_model_file(path, kind=_KIND, version=FORMAT_VERSION, header=header, arrays=arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        _, header, arrays = read_model_file(path, kind=_KIND, newest_version=FORMAT_VERSION)
        for name, restore in _PARTS.items():
            if name in header:
                own = {k.split("/")[1]: v for k, v in arrays.items() if k.startswith(f"{name}/")}
                header[name] = restore(header[name], own)
        header["settings"] = Settings(**header["settings"])
        model = cls(**header)
        if model.reader:
            model.reader.network.head.float32_only = model.settings.training.precision == "float32"
        return model


def _floored_softmax(reader: GlyphReader, texts: Spans) -> np.ndarray:
    return softmax(reader.scores(texts).astype(np.float64)).clip(min=1e-300)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
