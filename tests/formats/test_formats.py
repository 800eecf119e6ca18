"""Files of each released format, for networks too large to keep in git.

saved/layouts.json has each file's header, its arrays' shapes, and the probabilities that the
release gave with the arrays filled in as here. Entries are added, and never changed.
"""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from ceclcnn import Classifier
from ceclcnn.modelfile import read_model_file, write_model_file
from ceclcnn.schema import KIND, Header

TEXTS = ["鮫のあ", "鰤", "あ松痛" * 30]


def write_file(path, layout):
    rng, arrays = np.random.RandomState(0), {}  # this generator's stream is frozen
    for name, shape in sorted(layout["shapes"].items()):
        if name.endswith("alphabet"):
            arrays[name] = np.array(sorted(map(ord, "あの松痛鮫")))
        else:
            spread = math.sqrt(2 / math.prod(shape[1:])) if name[-1] == "t" else 0.3
            arrays[name] = rng.normal(0, spread, shape).astype(np.float32)
    version, header = layout["version"], layout["header"]
    write_model_file(path, kind="text classifier", version=version, header=header, arrays=arrays)


def read_layouts():
    return json.loads((Path(__file__).parent / "saved/layouts.json").read_bytes())


@pytest.mark.parametrize("name", read_layouts())
def test_a_released_file_predicts_as_it_did(name, tmp_path):
    layout = read_layouts()[name]
    write_file(tmp_path / "model", layout)
    probabilities = Classifier.load(tmp_path / "model").predict_proba(TEXTS)
    assert np.allclose(probabilities, layout["probabilities"], atol=0.002)


def test_the_written_schema_names_all_that_a_new_file_holds(trained, tmp_path):
    page = (Path(__file__).parents[2] / "docs/model-file.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"\w+", "".join(re.findall(r"`[^`]+`", page))))
    for name in "ceclcnn-plus", "liu-ensemble":
        trained(name).save(tmp_path / "model")
        _, header, arrays = read_model_file(tmp_path / "model", kind=KIND, newest_version=3)
        assert set(header) == set(Header.__annotations__)
        parts = [header, *header["terms"], *(v for v in header.values() if isinstance(v, dict))]
        names = {word for name in arrays for word in name.split(".")[0].split("/")}
        assert names.union(*parts) <= documented


@pytest.mark.parametrize("name", read_layouts())
def test_a_migrated_model_can_be_saved_again(name, tmp_path):
    write_file(tmp_path / "old", read_layouts()[name])
    old = Classifier.load(tmp_path / "old")
    old.save(tmp_path / "new")
    new = Classifier.load(tmp_path / "new")
    assert np.array_equal(new.predict_proba(TEXTS), old.predict_proba(TEXTS))
    assert new.get_params() == old.get_params() and new.model_.format_version == 3
