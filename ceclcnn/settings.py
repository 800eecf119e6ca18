"""What a user can set about a model: each setting's type, default, range and help, once.

The fields become the keys of params.yaml, the options of `ceclcnn train` and the parameters of
`Classifier`. They are plain dataclasses, so that --help need not wait for the validator's import.
"""

from dataclasses import Field, asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, Self

from ceclcnn.recipes import (
    DEFAULT_MODEL,
    PRETRAINED_MODEL,
    RECIPES,
    NetworkRecipe,
    Recipe,
    recipe_named,
)

_SUITED = "By default, suited to the data."
_MODELS_OWN = "By default, the model's own."


def _setting(default: Any, help: str = "", **metadata: Any) -> Any:
    """`metadata` may give a range in pydantic's terms, and a `flag` for the command line."""
    return field(default=default, metadata={"help": help, **metadata})


@dataclass(kw_only=True, eq=False)
class _Block:
    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # noqa: RUF012


@dataclass(kw_only=True, eq=False)
class Erasing(_Block):
    """The erased rectangle's share of the image and its height over its width (Table 3)."""

    min_area: float = _setting(0.02, gt=0, lt=1)
    max_area: float = _setting(0.4, gt=0, lt=1)
    min_aspect: float = _setting(0.3, gt=0, le=100)
    max_aspect: float = _setting(2.0, gt=0, le=100)

    def __post_init__(self) -> None:
        if self.min_area > self.max_area or self.min_aspect > self.max_aspect:
            raise ValueError("a min_ value is above its max_ value")


@dataclass(kw_only=True, eq=False)
class NetworkSizes(_Block):
    code_size: int | None = _setting(None, f"Numbers a character. {_MODELS_OWN}", ge=2, le=4096)
    maps: int | None = _setting(None, f"The width of the head. {_MODELS_OWN}", ge=1, le=4096)


@dataclass(kw_only=True, eq=False)
class Training(_Block):
    epochs: int | None = _setting(None, _SUITED, gt=0)
    patience: int | None = _setting(
        None, "Train until validation stops improving, waiting this many epochs for it.", gt=0
    )
    batch_size: int | None = _setting(None, _SUITED, gt=0)
    chunk: int | None = _setting(None, _SUITED, ge=9, le=4096)
    learning_rate: float | None = _setting(None, _SUITED, gt=0)
    device: Literal["auto", "cpu", "cuda"] = _setting("auto", "Where networks run.")
    precision: Literal["auto", "float32", "bfloat16"] = _setting("auto", "Of a network's sums.")


@dataclass(kw_only=True, eq=False)
class General(_Block):
    """The settings that stand in no block of params.yaml."""

    model: str = field(default=DEFAULT_MODEL, kw_only=False, metadata={"help": ", ".join(RECIPES)})
    pretrained: str | None = _setting(
        None, f"The encoder of {PRETRAINED_MODEL}: a Hugging Face name or a folder.", min_length=1
    )
    wt_ratio: float = _setting(0.1, "The share of wildcards.", ge=0, lt=1)
    wt_mode: Literal["character", "element"] = _setting("character", "What a wildcard hides.")
    re_prob: float = _setting(0.3, "The chance of random erasing.", ge=0, le=1)
    fonts: tuple[str, ...] = _setting(
        (), "A font to try before Noto Sans CJK; name.ttc#2 picks a face.", flag="--font"
    )
    class_weight: Literal["balanced"] | dict[str, float] | None = _setting(  # noqa: RUF009
        None, "'balanced' makes a rare class count as much as a common one."
    )


@dataclass(kw_only=True, eq=False)
class Settings(General):
    seed: int = _setting(0, "Of every random draw.", ge=0, lt=2**32)
    erasing: Erasing = field(default_factory=Erasing)
    network: NetworkSizes = field(default_factory=NetworkSizes)
    training: Training = field(default_factory=Training)

    def __post_init__(self) -> None:
        if not recipe_named(self.model).is_pretrained and self.pretrained:
            raise ValueError(
                f"pretrained is set, but {self.model} has no pretrained encoder; "
                f"choose the model {PRETRAINED_MODEL}"
            )
        if isinstance(self.class_weight, dict) and min(self.class_weight.values(), default=0) < 0:
            raise ValueError("class_weight holds a negative weight")

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.model]

    def in_effect(self, *networks: NetworkRecipe) -> Self:
        """A network has only the augmentation that its recipe names, whatever was set."""
        return replace(
            self,
            re_prob=self.re_prob * any(network.erasing for network in networks),
            wt_ratio=self.wt_ratio * any(network.wildcards for network in networks),
        )

    def options(self) -> dict[str, Any]:
        """The settings as flat keywords, from which `settings_from` makes them again."""
        options = asdict(self)
        for name in _FLATTENED:
            options |= options.pop(name)
        return options

    def record(self) -> dict[str, Any]:
        """For a model file. Fonts and encoders travel in it, and where they lay is left out."""
        options = self.options() | {"fonts": [Path(font).name for font in self.fonts]}
        if self.pretrained and Path(self.pretrained).is_dir():
            options["pretrained"] = Path(self.pretrained).resolve().name
        return options


_FLATTENED = {"network": NetworkSizes, "training": Training}


def flat_fields() -> list[Field[Any]]:
    """The settings that the command line has an option for."""
    own = [key for key in fields(Settings) if key.metadata]
    return own + [key for block in _FLATTENED.values() for key in fields(block)]


def recorded_settings(record: dict[str, Any]) -> Settings:
    """The settings in a model file, less any that this release no longer has."""
    known = Settings().options()
    return settings_from(**{name: value for name, value in record.items() if name in known})


def settings_from(**options: Any) -> Settings:
    """Checked settings from flat keywords, as the command line and the estimator take them."""
    from ceclcnn.checking import checked

    given = {name: value for name, value in options.items() if value is not None}
    for name, block in _FLATTENED.items():
        given[name] = {key.name: given.pop(key.name) for key in fields(block) if key.name in given}
    return checked(Settings, given)
