"""The measurements of docs/scores.md: `python -m benchmarks.trust --help`."""

import string
from collections.abc import Iterator

import numpy as np
import pandas as pd
import typer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline

from benchmarks.timing import print_table
from ceclcnn import Classifier
from ceclcnn.analysis.audit import audit as audit_rows
from ceclcnn.analysis.comparison import compare
from ceclcnn.recipes import AUDITOR, DEFAULT_MODEL
from ceclcnn.settings import Settings
from ceclcnn.training.fit import Fit
from stages.params import read_params

app = typer.Typer()
Rows = Iterator[list[object]]


@app.command()
def precision(datasets: list[str]) -> None:
    """How many test rows are accepted at each target precision, and how many of those are right."""

    def row(name: str) -> list[object]:
        corpus = _corpus(name)
        scores = compare(Fit(corpus, Settings()).model, None, corpus).scores()
        keys = [f"{key}_at_{n}" for n in (90, 95, 99) for key in ("accepted", "precision")]
        shares = [scores.get(key) for key in ("accuracy", "calibration_error", *keys)]
        return [name, *("" if share is None else f"{100 * share:.1f}" for share in shares)]

    targets = [cell for n in (90, 95, 99) for cell in (f"accepted at {n}", "right")]
    header = ["data set", "accuracy", "calibration error", *targets]
    print_table("Target precision, %", header, map(row, datasets))


@app.command()
def unfamiliar() -> None:
    """The JMdict model's mean confidence on text that is no term."""
    corpus, rng = _corpus("jmdict"), np.random.default_rng(0)
    model, works = Fit(corpus, Settings()).model, _corpus("aozora")["text"]
    kana = list(map(chr, [*range(0x3041, 0x3097), *range(0x30A1, 0x30F7)]))
    texts = {"its test terms": corpus.query("split == 'test'")["text"].tolist()}
    texts["300 characters of a novel"] = works.str[1000:1300].tolist()
    for name, letters in ("kana", kana), ("Latin letters", list(string.ascii_letters)):
        for length in 10, 100:
            drawn = rng.choice(letters, (100, length))
            texts[f"{length} random {name}"] = list(map("".join, drawn))
    means = {name: model.probabilities(each).max(axis=1).mean() for name, each in texts.items()}
    print_table(
        "Unfamiliar text", ["text", "confidence"], ([k, f"{v:.2f}"] for k, v in means.items())
    )


@app.command()
def audit(draws: int = 3) -> None:
    """Swap 3% of JMdict's labels, and count those among the 5% of rows that are ranked first."""
    from cleanlab.rank import get_label_quality_scores

    def rows() -> Rows:
        corpus = _corpus("jmdict")
        numbers, labels = pd.factorize(corpus["label"])
        top = round(0.05 * len(corpus))
        for rng in map(np.random.default_rng, range(draws)):
            swapped, noisy = (
                rng.choice(len(corpus), round(0.03 * len(corpus)), False),
                numbers.copy(),
            )
            noisy[swapped] = (noisy[swapped] + rng.integers(1, len(labels), len(swapped))) % len(
                labels
            )
            table = corpus.assign(id=corpus.index.astype(str), label=labels[noisy])
            ours = audit_rows(table, Settings(AUDITOR), folds=5)["id"].astype(int)[:top]
            theirs = []
            for cost in 1, 10, 100:
                peer = _logistic_regression(C=cost)
                chances = cross_val_predict(peer, table["text"], noisy, method="predict_proba")
                for method in "self_confidence", "normalized_margin":
                    quality = get_label_quality_scores(noisy, chances, method=method)
                    theirs.append(np.isin(quality.argsort()[:top], swapped).sum())
            yield [len(swapped), ours.isin(swapped).sum(), theirs[0], max(theirs)]

    header = ["swapped", "audit", "cleanlab, by default", "cleanlab, best of six"]
    print_table("Swapped labels in the first 5%", header, rows())


@app.command()
def rare(model: str = DEFAULT_MODEL) -> None:
    """Learn 25 rows of one class against 5,000 others. F1 is on test rows, at the same odds."""

    def rows() -> Rows:
        for name in "jmdict", "wikipedia-kyoto":
            corpus = _corpus(name)
            train, test = (corpus[corpus["split"] == split] for split in ("train", "test"))
            for label in corpus["label"].value_counts().index[[1, 4, 7]]:
                sides = (train[train["label"] == label], 25), (train[train["label"] != label], 5000)
                part = pd.concat(side.sample(count, random_state=0) for side, count in sides)
                truth = test["label"] == label
                odds = np.where(truth, 25 / truth.sum(), 5000 / (~truth).sum())
                cells: list[object] = [name, label]
                for learner in Classifier(model), _logistic_regression():
                    key = next(key for key in learner.get_params() if "class_weight" in key)
                    learner.set_params(**{key: "balanced"}).fit(
                        part["text"], part["label"] == label
                    )
                    found = learner.predict(test["text"])
                    cells.append(f"{100 * f1_score(truth, found, sample_weight=odds):.1f}")
                yield cells

    print_table(
        "The rare class's F1, %", ["data set", "class", model, "logistic regression"], rows()
    )


def _corpus(name: str) -> pd.DataFrame:
    return read_params([f"dataset={name}"]).source.corpus()


def _logistic_regression(**options: float) -> Pipeline:
    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
    return make_pipeline(ngrams, LogisticRegression(max_iter=1000, **options))


if __name__ == "__main__":
    app()
