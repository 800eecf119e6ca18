from pathlib import Path

from ceclcnn.outputs import write_json
from ceclcnn.settings import Settings
from stages.paper.params import read_study
from stages.runner import run


def resolve(folder: Path) -> None:
    """Write each row's settings, defaults included, and its recipe's revision into FOLDER.

    A run depends on its row's file and on no code, so it is repeated only when that file changes.
    """
    for name, row in read_study().rows.items():
        write_json(folder / f"{name}.json", resolved(row.settings))


def resolved(settings: Settings) -> dict[str, object]:
    # Without the unset ones, a new optional setting leaves every finished run up to date.
    options = {name: value for name, value in settings.options().items() if value is not None}
    return {"revision": settings.recipe.revision, "settings": options}


if __name__ == "__main__":
    run(resolve)
