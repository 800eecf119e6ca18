"""What a user can set about a model, with every default and range."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError, model_validator

from ceclcnn.errors import CeclcnnError

ModelName = Literal[
    "ceclcnn-plus", "ceclcnn", "cae-clcnn", "liu-lookup", "liu-visual", "liu-ensemble", "ngram-svm"
]
Share = Annotated[float, Field(gt=0, lt=1)]
Ratio = Annotated[float, Field(gt=0, le=100)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Erasing(Strict):
    """The erased rectangle's share of the image and its height over its width (Table 3)."""

    min_area: Share = 0.02
    max_area: Share = 0.4
    min_aspect: Ratio = 0.3
    max_aspect: Ratio = 2.0

    @model_validator(mode="after")
    def _ranges_are_in_order(self) -> Self:
        if self.min_area > self.max_area or self.min_aspect > self.max_aspect:
            raise ValueError("a min_ value is above its max_ value")
        return self


class Training(Strict):
    """None means suited to the data; see `training.plan`."""

    epochs: PositiveInt | None = None
    batch_size: PositiveInt | None = None
    chunk: Annotated[int, Field(ge=9, le=4096)] | None = None
    learning_rate: Annotated[float, Field(gt=0)] | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"


class Settings(Strict):
    model: ModelName = "ceclcnn-plus"
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    wt_ratio: Annotated[float, Field(ge=0, lt=1)] = 0.1
    wt_mode: Literal["character", "element"] = "character"
    re_prob: Annotated[float, Field(ge=0, le=1)] = 0.3
    erasing: Erasing = Erasing()
    training: Training = Training()
    fonts: tuple[str, ...] = ()
    """Font files tried before Noto Sans CJK; `name.ttc#2` picks a face of a collection."""

    def in_effect(self) -> Self:
        """A comparator has only the augmentation of its own paper, whatever was set."""
        unused = {}
        if self.model not in ("ceclcnn", "ceclcnn-plus"):
            unused["re_prob"] = 0.0
        if self.model.startswith("liu-"):
            unused["wt_ratio"] = 0.0
        return self.model_copy(update=unused)


Checked = TypeVar("Checked", bound=BaseModel)


def checked(schema: type[Checked], values: Any) -> Checked:
    """Validate `values`, naming every misspelt or out-of-range setting."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        raise CeclcnnError("; ".join(map(_describe, error.errors()))) from None


def _describe(problem: Any) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        return f"there is no setting named {name}"
    if problem["type"] == "missing":
        return f"the setting {name} is required"
    message = problem["msg"].removeprefix("Value error, ")
    if isinstance(problem["input"], dict):
        return f"{name}: {message}" if name else message
    return f"{name} is {problem['input']!r}: {message[0].lower()}{message[1:]}"


def settings_from(**options: Any) -> Settings:
    """Settings from flat keyword options, as the command line and the estimator take them."""
    given = {name: value for name, value in options.items() if value is not None}
    training = {name: given.pop(name) for name in Training.model_fields if name in given}
    return checked(Settings, {**given, "training": training})
