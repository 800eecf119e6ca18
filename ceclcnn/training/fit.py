"""From a corpus table to a trained model, for the stages, the command and the estimator alike."""

from pathlib import Path

import pandas as pd

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.inference.model import Label, Model
from ceclcnn.settings import Settings
from ceclcnn.training.fusion import fit_weights
from ceclcnn.training.network_fit import fit_network
from ceclcnn.training.ngram_fit import fit_linear_terms
from ceclcnn.windows import Examples, are_long_documents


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
    train_rows = corpus[corpus["split"] == "train"]
    classes = classes or sorted(train_rows["label"].unique())
    labels = list(map(str, classes))
    train = Examples.of(train_rows, labels)
    validation = Examples.of(corpus[corpus["split"] == "val"], labels)
    long_documents = are_long_documents(train.texts.lengths)
    if long_documents:  # a handful of works could not tell one epoch or setting from another
        validation = validation.windows()

    reader, linear, scores, usual = None, None, [], []
    history: list[dict[str, float]] = []
    if settings.model != "ngram-svm":
        reader, history = fit_network(
            train, validation, settings, classes=len(classes), atlas=atlas, checkpoint=checkpoint
        )
        scores += [reader.scores(validation.texts)]
        usual += [1.0 if settings.model == "ceclcnn" else 0.4]
    if settings.model != "ceclcnn":
        plus = settings.model == "ceclcnn-plus"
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


def fit_baseline(corpus: pd.DataFrame) -> Model:
    return fit_model(corpus, Settings(model="ngram-svm"))
