from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.peers import FastText, texts_or_windows
from benchmarks.timing import print_table
from ceclcnn.sources.corpus import read_corpus
from stages.runner import run

_EPOCHS_AND_RATES = ((5, 0.2), (5, 1.0), (25, 0.2), (25, 1.0))
_NGRAMS = (1, 2, 3)


def main(corpora: list[Path]) -> None:
    """Tune fastText on each corpus's validation split, and score it on the test split."""
    header = ["data set", "epochs", "rate", "n-grams up to", "validation", "test"]
    print_table("fastText", header, map(_tuned, corpora))


def _tuned(corpus: Path) -> list[object]:
    rows = texts_or_windows(read_corpus(corpus))
    train, validation, test = (rows[rows["split"] == name] for name in ("train", "val", "test"))

    def trials():
        for (epochs, rate), ngrams in product(_EPOCHS_AND_RATES, _NGRAMS):
            model = FastText(epochs=epochs, rate=rate, ngrams=ngrams)
            model.fit(train["text"].tolist(), train["label"].tolist())
            yield _accuracy(model, validation), model

    accuracy, best = max(trials(), key=lambda trial: trial[0])
    scores = (f"{100 * score:.1f}" for score in (accuracy, _accuracy(best, test)))
    return [corpus.parent.name, *best.options.values(), *scores]


def _accuracy(model: FastText, rows: pd.DataFrame) -> float:
    return float((rows["label"] == model.predict(rows["text"].tolist())).mean())


if __name__ == "__main__":
    run(main)
