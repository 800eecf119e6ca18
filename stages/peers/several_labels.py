"""The study's runs on a data set with several labels a text."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.svm import LinearSVC

from benchmarks.peers import spaced, train_fasttext
from ceclcnn.examples import Examples
from ceclcnn.outputs import write_json
from ceclcnn.settings import settings_from
from ceclcnn.sources.corpus import labels_in, read_corpus
from ceclcnn.text import normalised_spans
from ceclcnn.training.fit import Fit
from stages.peers.params import Options, Sizes
from stages.peers.rows import full_rows
from stages.provenance import current_commit
from stages.runner import run

Scorer = Callable[[list[str]], np.ndarray]
Trainer = Callable[[list[str], np.ndarray, Options], Scorer]


def train_and_score(corpus: Path, plan: Path, result: Path) -> None:
    """Train one method, whose PLAN is from `stages.peers.resolve`, and score the test split."""
    commit, method = current_commit(), json.loads(plan.read_bytes())
    rows = full_rows(read_corpus(corpus), Sizes(**method["sizes"]))
    learnt, test = rows[rows["split"] != "test"], rows[rows["split"] == "test"]
    answers = _trained(method["program"], method["grid"], learnt)(test["text"].tolist())
    truth = Examples.of(test, labels_in(learnt)).labels
    scores = {f"{n}_f1": round(f1_score(truth, answers, average=n), 6) for n in ("micro", "macro")}
    record = {"commit": commit, "learnt_rows": len(learnt), "test_rows": len(test)}
    write_json(result, record | scores)


def _trained(program: str, grid: list[Options], rows: pd.DataFrame) -> Scorer:
    """Each label of a peer takes the settings and the threshold of its best validation F1."""
    if program == "ceclcnn":
        model = Fit(rows, settings_from(**grid[0])).model
        return lambda texts: model.answers(normalised_spans(texts))[0]
    train: Trainer = {"svms": _svms, "fasttext": _fasttext}[program]
    truth, held_out = Examples.of(rows, labels_in(rows)).labels, rows["split"] == "val"
    texts = rows["text"].tolist()
    trials = []
    for options in grid:
        scorer = train(rows["text"][~held_out].tolist(), truth[~held_out], options)
        scores = scorer(rows["text"][held_out].tolist())
        trials.append(list(map(_best_f1, truth[held_out].T, scores.T)))
    f1, thresholds = np.moveaxis(np.array(trials), -1, 0)
    chosen, labels = f1.argmax(axis=0), np.arange(truth.shape[1])
    scorers = {index: train(texts, truth, grid[index]) for index in set(chosen)}

    def predict(new: list[str]) -> np.ndarray:
        scores = {index: scorer(new) for index, scorer in scorers.items()}
        own = np.stack([scores[chosen[label]][:, label] for label in labels], axis=1)
        return own >= thresholds[chosen, labels]

    return predict


def _best_f1(truth: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    precision, recall, thresholds = precision_recall_curve(truth, scores)
    f1 = (2 * precision * recall / (precision + recall).clip(min=1e-9))[:-1]
    return f1.max(), thresholds[f1.argmax()]


def _svms(texts: list[str], truth: np.ndarray, options: Options) -> Scorer:
    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
    matrix = ngrams.fit_transform(texts)
    svms = [LinearSVC(tol=0.05, random_state=0, **options).fit(matrix, own) for own in truth.T]
    weights, bias = np.vstack([s.coef_ for s in svms]).T, np.hstack([s.intercept_ for s in svms])
    return lambda new: ngrams.transform(new) @ weights + bias


def _fasttext(texts: list[str], truth: np.ndarray, options: Options) -> Scorer:
    names = [f"__label__{number}" for number in range(truth.shape[1])]
    model = train_fasttext(texts, map(np.flatnonzero, truth), loss="ova", **options)

    def scorer(new: list[str]) -> np.ndarray:
        found = zip(*model.predict(list(map(spaced, new)), k=-1), strict=True)
        return pd.DataFrame(dict(zip(*each, strict=True)) for each in found)[names].to_numpy()

    return scorer


if __name__ == "__main__":
    run(train_and_score)
