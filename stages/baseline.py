from pathlib import Path

from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.fit import Fit, baseline_settings
from stages.params import Overrides, read_params
from stages.runner import run


def baseline(corpus: Path, model: Path, overrides: Overrides = None) -> None:
    """Train the n-gram SVM that every score is set beside."""
    settings = baseline_settings(read_params(overrides).settings)
    Fit(read_corpus(corpus), settings).model.save(model)


if __name__ == "__main__":
    run(baseline)
