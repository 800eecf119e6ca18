"""Files of each released format, for networks too large to keep in git.

saved/layouts.json has each file's header, its arrays' shapes, and the probabilities that the
release gave with the arrays filled in as here. Entries are added, and never changed.
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from ceclcnn import Classifier
from ceclcnn.modelfile import write_model_file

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
