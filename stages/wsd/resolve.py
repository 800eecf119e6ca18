from pathlib import Path

from ceclcnn.outputs import write_json
from ceclcnn.wsd.recipes import TARGETS_REVISION
from stages.runner import run
from stages.wsd.params import read_study


def resolve(folder: Path) -> None:
    """Write each row's settings, defaults included, and its learner's revision into FOLDER.

    A run depends on its row's file and on no code, so it is repeated only when that file changes.
    The encoding of each data set has such a file too, under encoders/.
    """
    study = read_study()
    for name, row in study.rows.items():
        settings = row.recipe.estimator(study.seed).get_params()
        recipe = row.model_dump() | {"features": row.recipe.features, "settings": settings}
        write_json(folder / f"{name}.json", {"revision": row.recipe.revision, "recipe": recipe})
    for name, dataset in study.datasets.items():
        encoding = {"revision": TARGETS_REVISION, "pretrained": dataset.pretrained}
        write_json(folder / "encoders" / f"{name}.json", encoding)


if __name__ == "__main__":
    run(resolve)
