from pathlib import Path

from ceclcnn.analysis.neighbors import nearest_characters, radical_agreement
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.inference.model import Model
from ceclcnn.outputs import write_json
from ceclcnn.sources.jmdict import kanji_radicals
from stages.params import read_params
from stages.runner import run


def neighbors(model: Path, atlas: Path, metrics: Path) -> None:
    """Find the nearest characters (Table 5), and how often neighbours share a radical."""
    characters = read_params().neighbors.characters
    found = {}
    if reader := Model.load(model).reader:
        agreement = radical_agreement(reader, Atlas.read(atlas), kanji_radicals())
        # DVC leaves lists out of its tables, so only the shares become columns.
        found = {**agreement, "nearest": nearest_characters(reader, characters)}
    write_json(metrics, found)


if __name__ == "__main__":
    run(neighbors)
