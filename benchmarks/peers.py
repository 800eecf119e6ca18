"""scikit-learn's n-gram pipeline and fastText, as their users would set them up for characters."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import pandas as pd


def scikit_learn() -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
    return make_pipeline(ngrams, LinearSVC(tol=0.05))


class FastText:
    """Each character is a word. Its threads race, so no two fits are quite the same."""

    def __init__(self, *, epochs: int = 10, rate: float = 0.5, ngrams: int = 2) -> None:
        self.options = {"epoch": epochs, "lr": rate, "wordNgrams": ngrams}

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        numbers, self.classes = pd.factorize(pd.Series(labels))
        self.model = train_fasttext(texts, numbers[:, None], **self.options)
        return self

    def predict(self, texts: list[str]) -> list[str]:
        names = {f"__label__{number}": label for number, label in enumerate(self.classes)}
        return [names[best] for (best,) in self.model.predict(list(map(spaced, texts)))[0]]


def train_fasttext(texts: list[str], labels: Iterable[Iterable[int]], **options: Any) -> Any:
    import fasttext

    lines = [
        "".join(f"__label__{number} " for number in own) + f"{spaced(text)}\n"
        for own, text in zip(labels, texts, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "train.txt"
        # It reads the file in order, and a corpus is often in class order.
        path.write_text("".join(pd.Series(lines).sample(frac=1, random_state=0)), "utf-8")
        # Its command's default. With one thread, 0.9.3 can stop on a NaN.
        return fasttext.train_supervised(str(path), thread=12, verbose=0, **options)


def spaced(text: str) -> str:
    return " ".join(text.replace(" ", "▁").replace("\n", "␊"))
