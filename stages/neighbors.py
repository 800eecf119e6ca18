from pathlib import Path

from ceclcnn.analysis.neighbors import nearest_characters, radical_agreement
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.model import Model
from ceclcnn.outputs import write_json
from ceclcnn.sources.jmdict import kanji_radicals
from stages.params import read_params
from stages.runner import run


def neighbors(model: Path, atlas: Path, metrics: Path) -> None:
    """Find the nearest characters (Table 5), and how often neighbours share a radical."""
    characters = read_params().neighbors.characters
    found = {}
    if space := Model.load(model).code_space:
        agreement = radical_agreement(space, Atlas.read(atlas), kanji_radicals())
        # DVC leaves lists out of its tables, so only the shares become columns.
        found = {**agreement, "nearest": nearest_characters(space, characters)}
    write_json(metrics, found)


if __name__ == "__main__":
    run(neighbors)
