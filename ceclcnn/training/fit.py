"""From a corpus table to a trained model, for the stages, the command and the estimator alike."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.inference.model import Label, Model
from ceclcnn.settings import Settings
from ceclcnn.training.fusion import fit_weights
from ceclcnn.training.network_fit import fit_network
from ceclcnn.training.ngram_fit import fit_linear_terms
from ceclcnn.windows import Examples, are_long_documents

_MEMBERS = ("liu-visual", "liu-lookup")


def fit_model(
    corpus: pd.DataFrame,
    settings: Settings,
    *,
    classes: list[Label] | None = None,
    atlas: Atlas | None = None,
    checkpoint: Path | None = None,
) -> Model:
    """Learn from the train split; choose and calibrate on the val split. Test rows are not read.

    `classes` gives the labels' order and type, where they are not simply the sorted strings.
    """
    if settings.model == "liu-ensemble":
        visual, lookup = (
            fit_model(
                corpus,
                settings.model_copy(update={"model": member}),
                classes=classes,
                atlas=atlas,
                checkpoint=checkpoint and _member_checkpoint(checkpoint, member),
            )
            for member in _MEMBERS
        )
        return join_models(visual, lookup, corpus)
    classes = classes or sorted(corpus.loc[corpus["split"] == "train", "label"].unique())
    train = Examples.of(corpus[corpus["split"] == "train"], list(map(str, classes)))
    long_documents = are_long_documents(train.texts.lengths)
    validation = _validation(corpus, classes, long_documents)
    del corpus  # if the caller has not kept it either, training holds the code points alone

    plus = settings.model == "ceclcnn-plus"
    reader, linear, scores, usual = None, None, [], []
    history: list[dict[str, float]] = []
    if settings.model != "ngram-svm":
        reader, history = fit_network(
            train, validation, settings, classes=len(classes), atlas=atlas, checkpoint=checkpoint
        )
        scores += [reader.scores(validation.texts)]
        usual += [0.4 if plus else 1.0]
    if plus or not reader:
        linear = fit_linear_terms(train, validation, plus=plus, long_documents=long_documents)
        scores += linear.scores(validation)
        usual += linear.usual_weights

    weights = fit_weights(scores, validation.labels, usual=usual, even_classes=long_documents)
    return Model(
        classes=classes,
        settings=settings,
        ngrams=linear.combined(weights[-len(linear.terms) :]) if linear else None,
        reader=reader,
        network_weight=float(weights[0]) if reader else 0.0,
        long_documents=long_documents,
        history=history,
    )


def join_models(visual: Model, lookup: Model, corpus: pd.DataFrame) -> Model:
    """liu-ensemble, from its two members. The corpus gives it a temperature."""
    settings = visual.settings.model_copy(update={"model": "liu-ensemble"})
    joined = replace(visual, settings=settings, partner=lookup.reader, network_weight=1.0)
    validation = _validation(corpus, joined.classes, joined.long_documents)
    scores, even = [joined.scores(validation.texts)], joined.long_documents
    (weight,) = fit_weights(scores, validation.labels, usual=[1.0], even_classes=even)
    return replace(joined, network_weight=float(weight))


def remove_checkpoints(checkpoint: Path) -> None:
    for path in checkpoint, *(_member_checkpoint(checkpoint, member) for member in _MEMBERS):
        path.unlink(missing_ok=True)


def _member_checkpoint(checkpoint: Path, member: str) -> Path:
    return checkpoint.with_stem(f"{checkpoint.stem}.{member}")


def _validation(corpus: pd.DataFrame, classes: list[Label], long_documents: bool) -> Examples:
    examples = Examples.of(corpus[corpus["split"] == "val"], list(map(str, classes)))
    # A handful of works could not tell one epoch or setting from another.
    return examples.windows() if long_documents else examples


def fit_baseline(corpus: pd.DataFrame) -> Model:
    return fit_model(corpus, Settings(model="ngram-svm"))
