from time import process_time

import numpy as np

from benchmarks.timing import print_table
from ceclcnn import Classifier
from ceclcnn.recipes import BASELINE, DEFAULT_MODEL
from stages.params import read_params
from stages.runner import run

_LABELS, _ROWS, _WARM_UP_ROWS, _PREDICTIONS = 50, 4000, 400, 10


def main(epochs: int | None = None) -> None:
    """CPU seconds for fifty classes, and for fifty labels, on the same texts.

    A text is two Korean titles. Its class goes by the first one's topic and length; as labels, it
    has that and the same of the second.
    """
    titles = read_params(["dataset=wikipedia-ko"]).source.corpus().sample(4 * _ROWS, random_state=0)
    kinds = (5 * titles["label"].factorize()[0] + titles["text"].str.len().to_numpy() % 5) % _LABELS
    texts = list(map(" ".join, titles["text"].to_numpy().reshape(-1, 2)))
    pairs = kinds[: 2 * _ROWS].reshape(-1, 2)
    matrix = (pairs[..., None] == np.arange(_LABELS)).any(axis=1)
    tasks = {"fifty classes": pairs[:, 0], "fifty labels": matrix}
    for y in tasks.values():  # importing and compiling belong to neither
        Classifier(epochs=1).fit(texts[:_WARM_UP_ROWS], y[:_WARM_UP_ROWS])

    def row(model: str, name: str, y: np.ndarray) -> list[str]:
        began = process_time()
        fitted = Classifier(model, epochs=epochs).fit(texts[:_ROWS], y)
        trained = process_time()
        fitted.predict(texts)
        warm = process_time()
        for _ in range(_PREDICTIONS):
            fitted.predict(texts)
        predicting = (process_time() - warm) / _PREDICTIONS
        return [model, name, f"{trained - began:.1f}", f"{predicting:.3f}"]

    rows = (row(model, *task) for model in (DEFAULT_MODEL, BASELINE) for task in tasks.items())
    print_table("CPU seconds", ["model", "task", "training", f"predicting {len(texts):,}"], rows)


if __name__ == "__main__":
    run(main)
