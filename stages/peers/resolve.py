from pathlib import Path

from ceclcnn.outputs import write_json
from ceclcnn.settings import settings_from
from stages.paper.resolve import resolved
from stages.peers.params import LabelsMethod, Method, Options, read_study
from stages.runner import run

_PEERS_REVISION = 2
"""Raised whenever a change to this package would change a run's result."""


def resolve(folder: Path) -> None:
    """Write all that a method's runs depend on, but the corpus, into FOLDER: a file a size."""
    study = read_study()
    for name, method in study.methods.items():
        for size, grid in ("full", method.full), ("few", method.few):
            plan = method.model_dump(include={"program", "trial_characters"})
            plan |= {"grid": grid, "sizes": study.sizes.model_dump()}
            write_json(folder / f"{name}-{size}.json", plan | _revisions(method, grid))
    for name, own in study.several_labels.methods.items():
        plan = own.model_dump(exclude={"title"}) | {"sizes": study.sizes.model_dump()}
        write_json(folder / f"{name}-labels.json", plan | _revisions(own, own.grid))


def _revisions(method: Method | LabelsMethod, grid: list[Options]) -> dict[str, object]:
    ours = grid if method.program == "ceclcnn" else []
    return {"revision": _PEERS_REVISION, "recipes": [resolved(settings_from(**o)) for o in ours]}


if __name__ == "__main__":
    run(resolve)
