"""Nearest characters in the encoder's code space (Table 5), and whether they share radicals."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ceclcnn.errors import CeclcnnError
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.inference.reader import GlyphReader
from ceclcnn.networks.network import LookupNetwork
from ceclcnn.spans import code_points
from ceclcnn.text import normalise

NEIGHBORS = 5


class Neighbor(NamedTuple):
    character: str
    distance: float


def nearest_characters(
    reader: GlyphReader, characters: str, *, count: int = NEIGHBORS
) -> dict[str, list[Neighbor]]:
    """For each of `characters`, seen in training or not, the nearest training characters.

    A lookup table has no code for an unseen character, which therefore has no neighbours.
    """
    queries = "".join(dict.fromkeys(normalise(characters)))
    if not queries:
        raise CeclcnnError("give at least one visible character to find the neighbours of")
    found: dict[str, list[Neighbor]] = {}
    for query, code in zip(queries, reader.codes_of(code_points(queries)), strict=True):
        if isinstance(reader.network, LookupNetwork) and ord(query) not in reader.alphabet:
            found[query] = []
            continue
        distances = (reader.codes - code).norm(dim=1).cpu().numpy()
        order = np.argsort(distances, kind="stable")
        found[query] = [
            Neighbor(chr(reader.alphabet[row]), round(float(distances[row]), 3))
            for row in order[reader.alphabet[order] != ord(query)][:count]
        ]
    return found


def radical_agreement(
    reader: GlyphReader, atlas: Atlas, radicals: dict[str, int]
) -> dict[str, float]:
    """The share of a kanji's five nearest kanji that have its radical: by code, pixels and chance.

    Empty if training saw too few kanji.
    """
    radical = np.array([radicals.get(chr(code), 0) for code in reader.alphabet])
    kanji = np.flatnonzero(radical)
    if len(kanji) <= NEIGHBORS:
        return {}
    radical = radical[kanji]
    pixels = torch.tensor(atlas.images_of(reader.alphabet[kanji])).flatten(1) / 255
    same = np.bincount(radical)[radical] - 1
    shares = {
        "same_radical": (radical[_nearest_rows(reader.codes[kanji])] == radical[:, None]).mean(),
        "same_radical_pixels": (radical[_nearest_rows(pixels)] == radical[:, None]).mean(),
        "same_radical_chance": same.mean() / (len(kanji) - 1),
    }
    return {name: round(float(share), 4) for name, share in shares.items()}


def _nearest_rows(vectors: Tensor) -> np.ndarray:
    nearest = []
    for rows in torch.arange(len(vectors)).split(1024):
        distances = torch.cdist(vectors[rows], vectors).cpu()
        distances[torch.arange(len(rows)), rows] = torch.inf
        nearest.append(distances.topk(NEIGHBORS, largest=False).indices)
    return torch.cat(nearest).numpy()
