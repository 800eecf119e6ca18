"""Settings and parameters are checked against their declared types and ranges."""

from functools import cache
from itertools import starmap
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from ceclcnn.errors import CeclcnnError

Checked = TypeVar("Checked")
_adapter: Any = cache(TypeAdapter)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def checked(schema: type[Checked], values: Any) -> Checked:
    """Validate `values`, naming every misspelt or out-of-range setting."""
    try:
        return _adapter(schema).validate_python(values)
    except ValidationError as error:
        # Each branch of a union complains. The first speaks for all, unless one got further.
        problems: dict[str, Any] = {}
        for problem in error.errors():
            # The branches, such as literal['balanced'], stand in the path but are no keys.
            name = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
            problems.pop(name.rpartition(".")[0], None)
            problems.setdefault(name, problem)
        raise CeclcnnError("; ".join(starmap(_describe, problems.items()))) from None


def _describe(name: str, problem: Any) -> str:
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"there is no setting named {name}"
    if problem["type"] == "missing":
        return f"the setting {name} is required"
    message = problem["msg"].removeprefix("Value error, ")
    if isinstance(problem["input"], dict):
        return f"{name}: {message}" if name else message
    return f"{name} is {problem['input']!r}: {message[0].lower()}{message[1:]}"
