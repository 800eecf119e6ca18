import json
from pathlib import Path

from ceclcnn.analysis.comparison import compare
from ceclcnn.outputs import write_json
from ceclcnn.settings import settings_from
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from ceclcnn.training.trainer import best_epoch
from stages.paper.looks import Looks
from stages.provenance import current_commit
from stages.runner import run


def train_and_score(corpus: Path, plan: Path, seed: int, model: Path, scores: Path) -> None:
    """Train one row of the study and score it. PLAN is its file from `stages.paper.resolve`."""
    commit = current_commit()  # now, since the code may be edited during a long run
    method = json.loads(plan.read_bytes())
    settings = settings_from(**method["settings"] | {"seed": seed})
    rows, checkpoints = read_corpus(corpus), Checkpoints(model.with_suffix(".checkpoint"))
    trained = Fit(rows, settings, checkpoints=checkpoints).model
    trained.save(model)
    record = {**compare(trained, None, rows).scores(), "commit": commit}
    if history := trained.provenance.history:
        record |= {"epochs": len(history), "best_epoch": best_epoch(history)["epoch"]}
    looks = Looks(trained, rows, model.parent)
    for name, options in method["looks"].items() if seed == 0 else ():
        record[name] = getattr(looks, name)(**options)
    write_json(scores, record)
    checkpoints.remove()


if __name__ == "__main__":
    run(train_and_score)
