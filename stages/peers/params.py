"""experiments/peers/params.yaml, typed."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import PositiveInt, model_validator

from ceclcnn.checking import Strict, checked
from stages.params import Name, read_yaml

PARAMS = Path("experiments/peers/params.yaml")

Options = dict[str, Any]


class Sizes(Strict):
    most_learnt: PositiveInt
    most_validation: PositiveInt
    most_test: PositiveInt
    timed_test: PositiveInt
    few: PositiveInt
    """Rows a class."""
    pilot_validation: PositiveInt


class Method(Strict):
    title: str
    program: Literal["ceclcnn", "fasttext", "frozen", "fine-tuned", "setfit"]
    ours: bool = False
    full: list[Options]
    """The settings to choose from at full size."""
    few: list[Options]
    trial_characters: PositiveInt | None = None
    """At full size, each setting is tried on at most this much of the train split."""


class LabelsMethod(Strict):
    title: str
    program: Literal["ceclcnn", "svms", "fasttext"]
    grid: list[Options]


class SeveralLabels(Strict):
    dataset: Name
    methods: dict[Name, LabelsMethod]


class Study(Strict):
    several_labels: SeveralLabels
    datasets: list[Name]
    draws: list[int]
    sizes: Sizes
    methods: dict[Name, Method]
    self_tuning: list[Name]
    piloted: list[Name]

    @model_validator(mode="after")
    def _each_method_is_in_one_group(self) -> Self:
        if sorted(self.self_tuning + self.piloted) != sorted(self.methods):
            raise ValueError("each method must be in one of self_tuning and piloted")
        if several := [name for name in self.self_tuning if len(self.methods[name].few) != 1]:
            raise ValueError(f"{several[0]} has settings to choose from, so it must be piloted")
        return self


class _File(Strict):
    peers: Study


def read_study() -> Study:
    return checked(_File, read_yaml(PARAMS)).peers
