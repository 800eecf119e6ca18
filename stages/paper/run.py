from pathlib import Path

from ceclcnn.analysis.evaluation import score_on_test
from ceclcnn.inference.model import Model
from ceclcnn.outputs import write_json
from ceclcnn.settings import Settings, checked
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.fit import fit_model, join_models, remove_checkpoints
from stages.paper.params import read_study
from stages.runner import run


def train_and_score(
    corpus: Path,
    row: str,
    seed: int,
    model: Path,
    scores: Path,
    members: tuple[Path, Path] | None = None,
) -> None:
    """Train one row of the study and score it. An ensemble joins its trained MEMBERS."""
    settings = checked(Settings, read_study().rows[row].settings.model_dump() | {"seed": seed})
    rows, checkpoint = read_corpus(corpus), model.with_suffix(".checkpoint")
    if members:
        trained = join_models(Model.load(members[0]), Model.load(members[1]), rows)
    else:
        trained = fit_model(rows, settings, checkpoint=checkpoint)
    trained.save(model)
    write_json(scores, score_on_test(trained, rows)[1])
    remove_checkpoints(checkpoint)


if __name__ == "__main__":
    run(train_and_score)
