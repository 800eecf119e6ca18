import os
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import pandas as pd

from benchmarks.peers import FastText, scikit_learn
from benchmarks.timing import print_table, seconds
from ceclcnn import Classifier
from ceclcnn.sources.corpus import read_corpus
from stages.runner import run

Predict = Callable[[list[str]], Any]
_ROUNDS, _SINGLE_TITLES = 7, 300


def main(data: Path) -> None:
    """Time our models and their peers, from strings to labels, in the benchmark's folder DATA."""
    titles = pd.read_csv(data / "own/million.csv", dtype=str, na_filter=False, nrows=100_000)
    titles = titles["text"].tolist()
    sentences = read_corpus(data / "sentences/corpus.parquet").query("split == 'test'")
    of_titles, of_sentences = _models(data / "many-titles"), _models(data / "sentences")
    columns = {
        "2,000 titles": _rates(of_titles, *(titles[n : n + 2000] for n in range(0, 20_000, 2000))),
        f"{len(titles):,} titles": _rates(of_titles, titles),
        f"{len(sentences):,} sentences": _rates(of_sentences, sentences["text"].tolist()),
        "one title, µs": _latencies(of_titles, titles[:_SINGLE_TITLES]),
    }
    rows = ([name, *(f"{each[name]:,.0f}" for each in columns.values())] for name in of_titles)
    print_table("Prediction", ["texts a second", *columns], rows)


def _models(folder: Path) -> dict[str, Predict]:
    """The peers learn the rows that ours did."""
    rows = read_corpus(folder / "corpus.parquet").query("split != 'test'")
    ours, baseline = (Classifier.load(folder / f"{name}.model") for name in ("trained", "baseline"))
    learnt = rows["text"].tolist(), rows["label"].tolist()
    return {
        "`ceclcnn-plus`": ours.predict,
        "`ceclcnn-plus` on one thread": ours.predict,
        "`ngram-svm`": baseline.predict,
        "fastText": FastText().fit(*learnt).predict,
        "scikit-learn": scikit_learn().fit(*learnt).predict,
    }


def _medians(models: dict[str, Predict], time: Callable[[Predict], float]) -> dict[str, float]:
    """The models take turns, so that a slow spell of the machine falls on all of them."""
    times: dict[str, list[float]] = {name: [] for name in models}
    for _ in range(1 + _ROUNDS):
        for name, predict in models.items():
            with mock.patch.dict(os.environ, {"OMP_NUM_THREADS": "1"} if "one" in name else {}):
                times[name].append(time(predict))
    return {name: statistics.median(own[1:]) for name, own in times.items()}


def _rates(models: dict[str, Predict], *batches: list[str]) -> dict[str, float]:
    times = _medians(models, lambda predict: _once(lambda: list(map(predict, batches))))
    return {name: round(sum(map(len, batches)) / time, -2) for name, time in times.items()}


def _latencies(models: dict[str, Predict], texts: list[str]) -> dict[str, float]:
    times = _medians(models, lambda predict: _once(lambda: [predict([text]) for text in texts]))
    return {name: 1e6 * time / len(texts) for name, time in times.items()}


def _once(work: Callable[[], object]) -> float:
    return seconds(work, repeats=1, warm_up=False)


if __name__ == "__main__":
    run(main)
