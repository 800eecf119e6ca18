"""Make a corpus into training and test instances."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.errors import CeclcnnError, plain_errors
from ceclcnn.progress import show_progress
from ceclcnn.sources.archives import members
from ceclcnn.sources.download import fetch
from ceclcnn.wsd.instances import Instance, check_instances
from ceclcnn.wsd.jsemcor import lexical_sample
from ceclcnn.wsd.scoring import read_key
from ceclcnn.wsd.senseval import read_senseval
from stages.wsd.files import read_params, write_instances

app = typer.Typer()


@app.command()
def jsemcor(params: Path, output: Path) -> None:
    with plain_errors():
        show_progress()
        settings = read_params(params, "jsemcor")
        _write(output, *lexical_sample(members(fetch(settings.pop("url"))), **settings))


@app.command()
def senseval(
    train: Path,
    test: Path,
    key: Path,
    output: Path,
    folder: Annotated[Path | None, typer.Option(envvar="CECLCNN_SENSEVAL")] = None,
) -> None:
    """The three files are inside `folder`, which stays out of the lock file."""
    with plain_errors():
        if folder is None:
            raise CeclcnnError(f"set CECLCNN_SENSEVAL to the folder that holds {train}")
        right = read_key(folder / key)
        tested = read_senseval(folder / test)
        if {(item.word, item.id) for item in tested} != right.keys():
            raise CeclcnnError(f"{key} and {test} do not hold the same instances")
        tested = [replace(item, senses=right[item.word, item.id]) for item in tested]
        _write(output, read_senseval(folder / train, right), tested)


def _write(output: Path, train: list[Instance], test: list[Instance]) -> None:
    check_instances(train, "the training part")
    check_instances(test, "the test part")
    if unseen := {item.word for item in test} - {item.word for item in train if item.senses}:
        raise CeclcnnError(f"these words have no training instance: {', '.join(sorted(unseen))}")
    write_instances(output / "train.parquet", train)
    write_instances(output / "test.parquet", test)


if __name__ == "__main__":
    app()
