from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.peers import FastText, texts_or_windows
from benchmarks.timing import print_table
from ceclcnn.progress import log
from ceclcnn.sources.corpus import read_corpus
from stages.runner import run


def main(
    corpora: list[Path],
    epochs: list[int] | None = None,
    rate: list[float] | None = None,
    ngrams: list[int] | None = None,
) -> None:
    """Tune fastText on each corpus's validation split, and score it on the test split."""
    grid = list(product(epochs or (5, 25), rate or (0.2, 1.0), ngrams or (1, 2, 3)))
    header = ["data set", "epochs", "rate", "n-grams up to", "validation", "test"]
    print_table("fastText", header, (_tuned(corpus, grid) for corpus in corpora))


def _tuned(corpus: Path, grid: list[tuple[int, float, int]]) -> list[object]:
    rows = texts_or_windows(read_corpus(corpus))
    train, validation, test = (rows[rows["split"] == name] for name in ("train", "val", "test"))

    def trials():
        for epochs, rate, ngrams in grid:
            model = FastText(epochs=epochs, rate=rate, ngrams=ngrams)
            try:
                model.fit(train["text"].tolist(), train["label"].tolist())
            except RuntimeError as error:  # at a high rate it can diverge
                log.warning("fastText with %s: %s", model.options, error)
                continue
            yield _accuracy(model, validation), model

    accuracy, best = max(trials(), key=lambda trial: trial[0])
    scores = (f"{100 * score:.1f}" for score in (accuracy, _accuracy(best, test)))
    return [corpus.parent.name, *best.options.values(), *scores]


def _accuracy(model: FastText, rows: pd.DataFrame) -> float:
    return float((rows["label"] == model.predict(rows["text"].tolist())).mean())


if __name__ == "__main__":
    run(main)
