"""experiments/paper/params.yaml, typed."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ceclcnn.settings import Settings, Share, Strict, checked
from stages.params import read_yaml

PARAMS = Path("experiments/paper/params.yaml")


class Row(Strict):
    title: str
    settings: Settings
    in_paper: Share | None = None


class Group(Strict):
    datasets: list[str]
    rows: list[str]
    seeds: list[int]


class Study(Strict):
    rows: dict[Annotated[str, Field(pattern=r"^\w[\w-]*$")], Row]
    table_4: Group
    repeats: Group
    large: Group
    autoencoder: Group
    wildcards: Group
    deletion: dict[str, list[str]]
    table_5: dict[str, Any]
    figure_3: dict[str, str]

    @model_validator(mode="after")
    def _rows_exist(self) -> Self:
        groups = [value for _, value in self if isinstance(value, Group)]
        if unknown := {row for group in groups for row in group.rows} - set(self.rows):
            raise ValueError(
                f"no row is named {min(unknown)!r}; choose from {', '.join(self.rows)}"
            )
        return self


def read_study() -> Study:
    return checked(Study, read_yaml(PARAMS).get("paper"))
