from dataclasses import replace
from pathlib import Path

from ceclcnn.analysis.comparison import compare
from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from stages.paper.params import read_study
from stages.runner import run


def train_and_score(corpus: Path, row: str, seed: int, model: Path, scores: Path) -> None:
    """Train one row of the study and score it."""
    settings = replace(read_study().rows[row].settings, seed=seed)
    rows, checkpoints = read_corpus(corpus), Checkpoints(model.with_suffix(".checkpoint"))
    trained = Fit(rows, settings, checkpoints=checkpoints).model
    trained.save(model)
    write_json(scores, compare(trained, None, rows).scores())
    checkpoints.remove()


if __name__ == "__main__":
    run(train_and_score)
