"""Options made from a dataclass's fields, so that a setting's type, default and help stand once."""

import functools
import inspect
from collections.abc import Callable, Iterable
from dataclasses import Field
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer

Command = Callable[..., None]


def options_from(parameter: str, keys: Iterable[Field[Any]]) -> Callable[[Command], Command]:
    """Give a command an option for each field. It gets their values as one dict, `parameter`."""
    options = list(map(_option, keys))

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**values: Any) -> None:
            gathered = {option.name: values.pop(option.name) for option in options}
            command(**values, **{parameter: gathered})

        own = inspect.signature(command).parameters.values()
        parameters = [
            each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for old in own
            for each in (options if old.name == parameter else [old])
        ]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_options

    return decorate


def _option(key: Field[Any]) -> inspect.Parameter:
    is_union = get_origin(key.type) in (Union, UnionType)
    kind: Any = next(k for k in get_args(key.type) if k is not NoneType) if is_union else key.type
    default, metavar = key.default, None
    if get_origin(kind) is Literal:
        # Checked with the other settings, so that a mistake reads the same in every interface.
        kind, metavar = str, "|".join(get_args(kind))
    elif get_origin(kind) in (tuple, list):
        kind, default = list[str], None
    flag = key.metadata.get("flag", "--" + key.name.replace("_", "-"))
    option = typer.Option(flag, help=key.metadata["help"], metavar=metavar)
    kind = kind | None if default is None else kind
    annotation: Any = Annotated[kind, option]
    return inspect.Parameter(
        key.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
