"""experiments/paper/params.yaml, typed."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from ceclcnn.checking import Strict, checked
from ceclcnn.settings import Settings
from stages.params import Name, read_yaml

PARAMS = Path("experiments/paper/params.yaml")


class Row(Strict):
    title: str
    settings: Settings
    in_paper: Annotated[float, Field(ge=0, le=1)] | None = None
    proposed: bool = False
    """It is a form of the paper's own model, and not a comparator."""


class Group(Strict):
    datasets: list[str]
    rows: list[str]
    seeds: list[int]


class Deletion(Strict):
    datasets: list[str]
    rows: list[str]
    texts: PositiveInt
    characters: PositiveInt


class Table5(Strict):
    dataset: str
    rows: list[str]
    characters: str


class Figure3(Strict):
    dataset: str
    row: str
    work: str
    characters: PositiveInt
    word: Annotated[str, Field(min_length=1)]


class Study(Strict):
    rows: dict[Name, Row]
    table_4: Group
    repeats: Group
    large: Group
    autoencoder: Group
    wildcards: Group
    deletion: Deletion
    table_5: Table5
    figure_3: Figure3

    @model_validator(mode="after")
    def _rows_exist(self) -> Self:
        if unknown := {row for _, row, _ in self.runs()} - set(self.rows):
            raise ValueError(
                f"no row is named {min(unknown)!r}; choose from {', '.join(self.rows)}"
            )
        return self

    def runs(self) -> Iterator[tuple[str, str, int]]:
        """The data set, row and seed of every run."""
        for group in self.table_4, self.repeats, self.large, self.autoencoder, self.wildcards:
            yield from product(group.datasets, group.rows, group.seeds)

    def in_order(self, names: list[str]) -> list[str]:
        return [name for name in self.rows if name in names]

    @property
    def datasets(self) -> list[str]:
        return self.table_4.datasets + self.large.datasets

    @property
    def wildcard_rows(self) -> list[str]:
        """The group's rows, and those of Table 4 that differ from them only in their wildcards."""
        settings = {
            name: self.rows[name].settings for name in self.table_4.rows + self.wildcards.rows
        }
        others = {
            name: each.options() | {"wt_mode": None, "wt_ratio": None}
            for name, each in settings.items()
        }
        alike = [others[name] for name in self.wildcards.rows]
        chosen = [name for name in settings if others[name] in alike]
        return sorted(chosen, key=lambda name: (settings[name].wt_mode, settings[name].wt_ratio))


class _File(Strict):
    paper: Study


def read_study() -> Study:
    return checked(_File, read_yaml(PARAMS)).paper
