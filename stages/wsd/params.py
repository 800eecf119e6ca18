"""experiments/wsd/params.yaml, typed."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from ceclcnn.checking import Strict, checked
from ceclcnn.wsd.features import FEATURE_SETS
from ceclcnn.wsd.recipes import Recipe
from stages.params import Name, read_yaml

PARAMS = Path("experiments/wsd/params.yaml")
THRESHOLDS = (0.3, 0.4, 0.5)
"""Of the paper's Table 2."""

Compared = Literal["SVM", "MLP", "SdA"]


class Jsemcor(Strict):
    url: str
    min_instances: PositiveInt
    max_unlabelled: NonNegativeInt


class Features(Strict):
    thesaurus: Path | None
    max_slots: dict[str, PositiveInt | None]

    @model_validator(mode="after")
    def _every_set_has_a_limit(self) -> Self:
        if set(self.max_slots) != set(FEATURE_SETS):
            raise ValueError(f"max_slots needs the keys {' and '.join(FEATURE_SETS)}")
        return self


class Row(Strict):
    learner: str
    features: str = ""
    settings: dict[str, Any] = Field(default_factory=dict)
    unlabelled: bool = False
    pretrained: bool = False
    """Read the vectors of the data set's encoder as well."""

    @model_validator(mode="after")
    def _makes_an_estimator(self) -> Self:
        self.recipe.estimator()
        if self.pretrained and self.recipe.features != "weighted":
            raise ValueError("pretrained needs the weighted features")
        return self

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.learner, self.features, self.settings, self.unlabelled)

    @property
    def vectors(self) -> str:
        """The name of what it reads, among the vectorise stage's files."""
        return "pretrained" if self.pretrained else self.recipe.features


class Dataset(Strict):
    title: str
    pretrained: str
    rows: list[str]
    compared: Annotated[dict[Compared, str], Field(min_length=len(get_args(Compared)))]
    by_word: Annotated[list[str], Field(min_length=1)]

    @model_validator(mode="after")
    def _shown_rows_are_run(self) -> Self:
        if missing := {*self.compared.values(), *self.by_word} - set(self.rows):
            raise ValueError(f"{min(missing)!r} is in a table, so add it to `rows`")
        return self


class Published(Strict):
    table_1: dict[str, float]
    table_2: dict[Compared, tuple[float, float, float]]


class Study(Strict):
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    jsemcor: Jsemcor
    features: Features
    rows: dict[Name, Row]
    datasets: dict[Name, Dataset]
    published: Published

    @model_validator(mode="after")
    def _rows_exist(self) -> Self:
        named = {row for dataset in self.datasets.values() for row in dataset.rows}
        if unknown := named - set(self.rows):
            raise ValueError(
                f"no row is named {min(unknown)!r}; choose from {', '.join(self.rows)}"
            )
        return self


class _File(Strict):
    wsd: Study


def read_study() -> Study:
    return checked(_File, read_yaml(PARAMS)).wsd
