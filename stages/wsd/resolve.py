from dataclasses import asdict
from pathlib import Path

from ceclcnn.outputs import write_json
from stages.runner import run
from stages.wsd.params import read_study


def resolve(folder: Path) -> None:
    """Write each row's settings, defaults included, and its learner's revision into FOLDER.

    A run depends on its row's file and on no code, so it is repeated only when that file changes.
    """
    study = read_study()
    for name, row in study.rows.items():
        recipe = asdict(row.recipe) | {"settings": row.recipe.estimator(study.seed).get_params()}
        write_json(folder / f"{name}.json", {"revision": row.recipe.revision, "recipe": recipe})


if __name__ == "__main__":
    run(resolve)
