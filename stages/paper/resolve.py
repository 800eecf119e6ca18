from dataclasses import replace
from pathlib import Path

from ceclcnn.outputs import write_json
from ceclcnn.settings import Settings
from stages.paper.params import Study, read_study
from stages.runner import run


def resolve(folder: Path) -> None:
    """Write all that a row's runs on a data set depend on, but the corpus, into FOLDER.

    That is its settings, defaults included, its recipe's revision and how it is looked into.
    """
    study = read_study()
    for dataset, row in {each[:2] for each in study.runs()}:
        settings = study.rows[row].settings
        if dataset in study.large.datasets:
            settings = replace(settings, training=replace(settings.training, patience=None))
        plan = resolved(settings) | {"looks": _looks(study, dataset, row)}
        write_json(folder / f"{dataset}-{row}.json", plan)


def _looks(study: Study, dataset: str, row: str) -> dict[str, object]:
    deletion, table_5, figure_3 = study.deletion, study.table_5, study.figure_3
    is_wanted = {
        "deletion": dataset in deletion.datasets and row in deletion.rows,
        "table_5": dataset == table_5.dataset and row in table_5.rows,
        "figure_3": (dataset, row) == (figure_3.dataset, figure_3.row),
    }
    where = {"dataset", "datasets", "row", "rows"}
    return {n: getattr(study, n).model_dump(exclude=where) for n in is_wanted if is_wanted[n]}


def resolved(settings: Settings) -> dict[str, object]:
    # Without the unset ones, a new optional setting leaves every finished run up to date.
    options = {name: value for name, value in settings.options().items() if value is not None}
    return {"revision": settings.recipe.revision, "settings": options}


if __name__ == "__main__":
    run(resolve)
