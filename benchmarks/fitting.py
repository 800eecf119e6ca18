import json
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.peers import FastText, scikit_learn
from benchmarks.timing import seconds
from stages.runner import run

_PEERS = {"scikit-learn": scikit_learn, "fastText": FastText}


def main(name: str, corpus: Path) -> None:
    """Time the default fit of NAME, a peer or one of our models, on all of CORPUS."""
    rows = pd.read_parquet(corpus)
    if name in _PEERS:
        estimator = _PEERS[name]()
    else:
        from ceclcnn import Classifier  # only here, so that a peer's memory is its own

        estimator = Classifier(name)
    fit = partial(estimator.fit, rows["text"].tolist(), rows["label"].tolist())
    print(json.dumps({"seconds": seconds(fit, repeats=1, warm_up=False)}))


if __name__ == "__main__":
    run(main)
