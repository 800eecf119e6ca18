"""Nearest characters in the encoder's code space (Table 5), and whether they share radicals."""

from typing import NamedTuple

import numpy as np

from ceclcnn.errors import CeclcnnError
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.spans import code_points
from ceclcnn.terms.term import CodeSpace
from ceclcnn.text import normalise

NEIGHBORS = 5
_ROWS_A_STEP = 1024


class Neighbor(NamedTuple):
    character: str
    distance: float


def nearest_characters(
    space: CodeSpace, characters: str, *, count: int = NEIGHBORS
) -> dict[str, list[Neighbor]]:
    """For each of `characters`, seen in training or not, the nearest training characters.

    A lookup table has no code for an unseen character, which therefore has no neighbours.
    """
    queries = "".join(dict.fromkeys(normalise(characters)))
    if not queries:
        raise CeclcnnError("give at least one visible character to find the neighbours of")
    codes, found = space.codes_of(space.alphabet), dict[str, list[Neighbor]]()
    for query, code in zip(queries, space.codes_of(code_points(queries)), strict=True):
        distances = np.linalg.norm(codes - code, axis=1)
        order = np.argsort(distances, kind="stable")[: len(codes) * space.has_code(ord(query))]
        found[query] = [
            Neighbor(chr(space.alphabet[row]), round(float(distances[row]), 3))
            for row in order[space.alphabet[order] != ord(query)][:count]
        ]
    return found


def character_codes(space: CodeSpace, characters: str) -> np.ndarray:
    """(characters, code size). A form such as ｶ has the code of what it is normalised to."""
    read_as = [normalise(character) for character in characters]
    for character, read in zip(characters, read_as, strict=True):
        if len(read) != 1:
            raise CeclcnnError(f"{character!r} is read as {read!r}, so it has no one code")
    return space.codes_of(code_points("".join(read_as)))


def radical_agreement(space: CodeSpace, atlas: Atlas, radicals: dict[str, int]) -> dict[str, float]:
    """The share of a kanji's five nearest kanji that have its radical: by code, pixels and chance.

    Empty if training saw too few kanji.
    """
    kanji = np.array([code for code in space.alphabet if chr(code) in radicals])
    if len(kanji) <= NEIGHBORS:
        return {}
    radical = np.array([radicals[chr(code)] for code in kanji])
    pixels = atlas.images_of(kanji).reshape(len(kanji), -1) / np.float32(255)
    same = np.bincount(radical)[radical] - 1
    shares = {
        "same_radical": (radical[_nearest_rows(space.codes_of(kanji))] == radical[:, None]).mean(),
        "same_radical_pixels": (radical[_nearest_rows(pixels)] == radical[:, None]).mean(),
        "same_radical_chance": same.mean() / (len(kanji) - 1),
    }
    return {name: round(float(share), 4) for name, share in shares.items()}


def _nearest_rows(vectors: np.ndarray) -> np.ndarray:
    nearest, squares = [], np.square(vectors).sum(axis=1)
    for start in range(0, len(vectors), _ROWS_A_STEP):
        # Squared distances, less each row's own squared length, which changes no order.
        distances = squares - 2 * vectors[start : start + _ROWS_A_STEP] @ vectors.T
        np.fill_diagonal(distances[:, start:], np.inf)
        nearest.append(np.argpartition(distances, NEIGHBORS - 1)[:, :NEIGHBORS])
    return np.concatenate(nearest)
