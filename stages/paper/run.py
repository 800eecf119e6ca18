import json
from pathlib import Path

from ceclcnn.analysis.comparison import compare
from ceclcnn.outputs import write_json
from ceclcnn.settings import settings_from
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from stages.provenance import current_commit
from stages.runner import run


def train_and_score(corpus: Path, row: Path, seed: int, model: Path, scores: Path) -> None:
    """Train one row of the study and score it. ROW is its file from `stages.paper.resolve`."""
    commit = current_commit()  # now, since the code may be edited during a long run
    settings = settings_from(**json.loads(row.read_bytes())["settings"] | {"seed": seed})
    rows, checkpoints = read_corpus(corpus), Checkpoints(model.with_suffix(".checkpoint"))
    trained = Fit(rows, settings, checkpoints=checkpoints).model
    trained.save(model)
    write_json(scores, compare(trained, None, rows).scores() | {"commit": commit})
    checkpoints.remove()


if __name__ == "__main__":
    run(train_and_score)
