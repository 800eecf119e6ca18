"""Senseval's scorer (Melamed and Resnik): weighted answers against several right senses."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ceclcnn.decoding import read_lines
from ceclcnn.errors import CeclcnnError, located

GRAINS = ("fine", "mixed", "coarse")

Key = dict[tuple[str, str], tuple[str, ...]]
"""The right senses of each (word, id)."""
Answers = dict[tuple[str, str], dict[str, float]]
"""For each (word, id), senses with weights. A sum under 1 is that share of an attempt."""
SenseMap = dict[str, list[tuple[str, int]]]
"""Each sense's ancestors, nearest first, with their numbers of children."""


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    correct: float
    attempted: float
    total: int


def score(key: Key, answers: Answers, grain: str = "fine", senses: SenseMap | None = None) -> Score:
    if grain not in GRAINS:
        raise CeclcnnError(f"there is no grain {grain!r}; choose from {', '.join(GRAINS)}")
    if senses is None and grain != "fine":
        raise CeclcnnError(f"{grain} grain needs the task's sense map; give it as --sensemap")
    guesses = [(key[name], *guess) for name in key for guess in answers.get(name, {}).items()]
    attempted = math.fsum(weight for _, _, weight in guesses)
    if not attempted:
        raise CeclcnnError(
            "no answer has the word and id of a line in the key, and a weight above 0"
        )
    correct = math.fsum(
        weight * _credit(sense, right, grain, senses or {}) for right, sense, weight in guesses
    )
    return Score(correct / attempted, correct / len(key), correct, attempted, len(key))


def _credit(answer: str, right: tuple[str, ...], grain: str, senses: SenseMap) -> float:
    def lineage(sense: str) -> list[str]:
        return [sense, *(ancestor for ancestor, _ in senses.get(sense, []))]

    if grain == "fine":
        return answer in right
    if grain == "coarse":
        return any(lineage(answer)[-1] == lineage(sense)[-1] for sense in right)
    credit = 0.0
    for sense in right:
        if sense in lineage(answer):
            return 1.0
        if answer in lineage(sense):
            path = senses[sense][: lineage(sense).index(answer)]
            credit += 1 / math.prod(children for _, children in path)
    return min(credit, 1.0)


def read_key(path: Path, encoding: str | None = None) -> Key:
    key: Key = {}
    for place, fields in _lines(path, encoding):
        if len(fields) < 3:
            raise CeclcnnError(f"{place}: expected 'word id sense', and found {fields}")
        key.setdefault((fields[0], fields[1]), tuple(dict.fromkeys(fields[2:])))
    if not key:
        raise CeclcnnError(f"{path} is empty; a key has lines of 'word id sense'")
    return key


def read_answers(path: Path, encoding: str | None = None) -> Answers:
    """Of two lines for one instance the first counts, and a line with no sense is no attempt."""
    answers: Answers = {}
    for place, fields in _lines(path, encoding):
        if len(fields) < 2:
            raise CeclcnnError(f"{place}: expected 'word id sense', and found {fields}")
        answers.setdefault((fields[0], fields[1]), _weights(fields[2:], place))
    return answers


def _weights(tags: list[str], place: str) -> dict[str, float]:
    pairs = [_sense_and_weight(tag, place) for tag in tags]
    weights = [weight for _, weight in pairs if weight is not None]
    if len(weights) < len(pairs):
        weights = [1.0] * len(pairs)
    total = max(sum(weights), 1.0)  # the official scorer scales weights down, and never up
    if total == math.inf:
        raise CeclcnnError(f"{place}: the weights sum to {total}, so they cannot be normalised")
    shares: dict[str, float] = {}
    for (sense, _), weight in zip(pairs, weights, strict=True):
        shares[sense] = shares.get(sense, 0.0) + weight / total
    return shares


def _sense_and_weight(tag: str, place: str) -> tuple[str, float | None]:
    sense, slash, text = tag.partition("/")
    if not slash:
        return sense, None
    try:
        if 0 <= (weight := float(text)) < math.inf:
            return sense, weight
    except ValueError:
        pass
    raise CeclcnnError(f"{place}: in {tag!r}, what follows '/' must be a weight of 0 or more")


def read_sense_map(path: Path, encoding: str | None = None) -> SenseMap:
    senses: SenseMap = {}
    for place, (sense, *path_up) in _lines(path, encoding):
        counts, ancestors = path_up[::2], path_up[1::2]
        valid = all(count.isdecimal() and len(count) < 10 and int(count) > 0 for count in counts)
        if len(counts) != len(ancestors) or not valid:
            raise CeclcnnError(
                f"{place}: expected a sense, then pairs of a number of children and their parent"
            )
        senses[sense] = list(zip(ancestors, map(int, counts), strict=True))
    return senses


def text_lines(path: Path, encoding: str | None = None) -> list[str]:
    with path.open("rb") as stream, located(path):
        return list(read_lines(stream, encoding, japanese=True))


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(text_lines(path, encoding), start=1):
        if fields := line.partition("!!")[0].split():
            yield f"{path}, line {number}", fields
