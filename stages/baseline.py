from pathlib import Path

from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.fit import fit_baseline
from stages.params import read_params
from stages.runner import run


def baseline(corpus: Path, model: Path) -> None:
    """Train the n-gram SVM that every score is set beside."""
    read_params()
    fit_baseline(read_corpus(corpus)).save(model)


if __name__ == "__main__":
    run(baseline)
