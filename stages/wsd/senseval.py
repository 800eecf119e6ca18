from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.scoring import read_key
from ceclcnn.wsd.senseval import read_senseval
from stages.runner import run
from stages.wsd.files import write_instances


def senseval(
    train: Path,
    test: Path,
    key: Path,
    instances: Path,
    folder: Annotated[Path | None, typer.Option(envvar="CECLCNN_SENSEVAL")] = None,
) -> None:
    """Read a Senseval task from three files in FOLDER, which stays out of the lock file."""
    if folder is None:
        raise CeclcnnError(f"set CECLCNN_SENSEVAL to the folder that holds {train}")
    right = read_key(folder / key)
    tested = read_senseval(folder / test)
    if {(item.word, item.id) for item in tested} != right.keys():
        raise CeclcnnError(f"{key} and {test} do not hold the same instances")
    tested = [replace(item, senses=right[item.word, item.id]) for item in tested]
    write_instances(instances, read_senseval(folder / train, right), tested)


if __name__ == "__main__":
    run(senseval)
