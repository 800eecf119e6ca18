"""One occurrence of an ambiguous word: what every reader yields."""

from collections.abc import Iterable
from dataclasses import dataclass

from ceclcnn.errors import CeclcnnError

# No feature looks further from the target than this many characters, so readers keep no more.
CONTEXT_CHARACTERS = 600


@dataclass(frozen=True)
class Instance:
    id: str
    word: str
    left: str
    target: str
    right: str
    senses: tuple[str, ...] = ()
    """Any of these is right. None marks an unlabelled occurrence."""
    document: str = ""
    """Instances of one document stay on the same side of a hold-out."""


def cut_instance(
    text: str, start: int, stop: int, *, id: str, word: str, senses: Iterable[str], document: str
) -> Instance:
    """The instance whose target is `text[start:stop]`."""
    return Instance(
        id=id,
        word=word,
        left=text[max(0, start - CONTEXT_CHARACTERS) : start],
        target=text[start:stop],
        right=text[stop : stop + CONTEXT_CHARACTERS],
        senses=tuple(dict.fromkeys(senses)),
        document=document,
    )


def rows_by_word(instances: Iterable[Instance]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, instance in enumerate(instances):
        rows.setdefault(instance.word, []).append(row)
    return rows


def check_instances(instances: list[Instance], source: object) -> None:
    """Refuse what could not be written as one answer line an instance."""
    if not instances:
        raise CeclcnnError(f"{source} holds no instances")
    seen = set()
    for number, instance in enumerate(instances, start=1):
        place = f"{source}, instance {number} ({instance.id[:40]!r})"
        for field in ("id", "word", "target"):
            if not getattr(instance, field).strip():
                raise CeclcnnError(f"{place}: the {field} is empty")
        for name in (instance.id, instance.word, *instance.senses):
            if name.split() != [name] or "!!" in name:
                raise CeclcnnError(
                    f"{place}: {name!r} holds white space or '!!', which would break an answer "
                    "line; use '_' in its place"
                )
        if slashed := [sense for sense in instance.senses if "/" in sense]:
            raise CeclcnnError(
                f"{place}: in an answer line, the '/' of the sense {slashed[0]!r} would start a "
                "weight; use '_' in its place, or '|' between several right senses"
            )
        if (instance.word, instance.id) in seen:
            raise CeclcnnError(f"{place}: {instance.word} has the id {instance.id!r} twice")
        seen.add((instance.word, instance.id))
