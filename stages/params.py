"""params.yaml, typed. Every stage checks all of it, so a mistake is named before any work."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import Field, PositiveInt
from ruamel.yaml import YAML, YAMLError

from ceclcnn.checking import Strict, checked
from ceclcnn.errors import CeclcnnError
from ceclcnn.settings import Settings
from ceclcnn.sources.corpus import Source
from ceclcnn.sources.datasets import Dataset

Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Use this in place of params.yaml's value."),
]

Name = Annotated[str, Field(pattern=r"^\w[\w-]*$")]
"""Of a data set or a study's row. It becomes a part of paths and of stages' names."""

# The files that dvc.yaml names as dependencies. DVC cannot take such a path from a block.
OWN_FILES = Path("data/own")
_WATCHED = (OWN_FILES, Path("data/aozora-104.csv"))


class Neighbors(Strict):
    characters: Annotated[str, Field(min_length=1)]


class Gradcam(Strict):
    texts: PositiveInt
    characters: PositiveInt


@dataclass(kw_only=True, eq=False)
class Params(Settings):
    dataset: str
    datasets: dict[Name, Dataset]
    launcher: str
    neighbors: Neighbors
    gradcam: Gradcam

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dataset not in self.datasets:
            raise ValueError(f"dataset is {self.dataset!r}; choose from {', '.join(self.datasets)}")
        inputs = [getattr(self.source, field, None) for field in ("path", "manifest")]
        inputs += [self.pretrained] if self.pretrained and Path(self.pretrained).is_dir() else []
        for path in filter(None, [*inputs, *self.fonts]):
            if not _is_watched(Path(os.path.relpath(path))):
                raise ValueError(
                    f"DVC would not notice when {path} changes; move it into {OWN_FILES} and give "
                    "that path (a link to a file will do, but not a link to a folder)"
                )

    @property
    def source(self) -> Source:
        return self.datasets[self.dataset]

    @property
    def settings(self) -> Settings:
        return Settings(**{key.name: getattr(self, key.name) for key in fields(Settings)})


def _is_watched(path: Path) -> bool:
    """DVC reads through a link to a file, but does not walk into a linked folder."""
    inside = (Path(root, name) for root, folders, _ in os.walk(path) for name in folders)
    return any(map(path.is_relative_to, _WATCHED)) and not any(
        place.is_symlink() and place.is_dir() for place in (path, *path.parents, *inside)
    )


def read_params(overrides: list[str] | None = None) -> Params:
    return checked(Params, read_yaml(Path("params.yaml"), overrides))


def read_yaml(path: Path, overrides: list[str] | None = None) -> dict[str, Any]:
    yaml = YAML(typ="safe")  # YAML 1.2, as DVC reads it: 1e-3 is a number and `no` is a word
    try:
        values = {**yaml.load(path)}
        for override in overrides or []:
            name, _, value = override.partition("=")
            *blocks, key = name.split(".")
            block = values
            for part in blocks:
                block = block.setdefault(part, {})
            block[key] = yaml.load(value)
    except (YAMLError, AttributeError, TypeError) as error:
        raise CeclcnnError(f"cannot read the parameters: {error}") from None
    return values
