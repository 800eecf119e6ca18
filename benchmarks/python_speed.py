import json
from functools import partial
from pathlib import Path

from benchmarks.peers import FastText, scikit_learn, texts_or_windows
from benchmarks.timing import seconds
from ceclcnn.sources.corpus import read_corpus
from stages.runner import run

_PEERS = {"scikit-learn": scikit_learn, "fastText": FastText}


def main(name: str, corpus: Path, model: Path | None = None) -> None:
    """Time NAME from strings to labels on CORPUS's test texts: a peer, or one of our models.

    It is fitted first, ours for one epoch, unless a saved MODEL is given.
    """
    rows, figures = texts_or_windows(read_corpus(corpus)), {}
    train, texts = rows.query("split == 'train'"), rows.query("split == 'test'")["text"].tolist()
    if name in _PEERS:
        estimator = _PEERS[name]()
    else:
        from ceclcnn import Classifier  # only here, so that a peer's memory is its own

        estimator = Classifier.load(model) if model else Classifier(name, epochs=1)
    if model is None:
        fit = partial(estimator.fit, train["text"].tolist(), train["label"].tolist())
        figures["fit"] = seconds(fit, repeats=1, warm_up=False)
    figures["rate"] = len(texts) / seconds(partial(estimator.predict, texts), repeats=5)
    figures["one"] = seconds(partial(estimator.predict, texts[:1]), repeats=200)
    print(json.dumps(figures))


if __name__ == "__main__":
    run(main)
