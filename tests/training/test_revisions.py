"""A study's runs depend on their recipe's revision, so a change to training must raise it.

Each model is trained for a few steps in float32, too few for rounding to build up, and must give
the probabilities in revisions.json.
"""

import json
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest

from ceclcnn import Classifier
from ceclcnn.networks.encoders import auto
from ceclcnn.recipes import RECIPES

RECORDED = json.loads((Path(__file__).parent / "revisions.json").read_bytes())
PROBES = ["鮫の松", "あ痛", "鰤", "のかきくけこ桜いうえお"]


@pytest.mark.parametrize("name", RECIPES)
def test_training_is_as_at_the_recipes_revision(name, terms, monkeypatch, request):
    monkeypatch.setattr(auto, "_MOST_STEPS", 3)
    options = {"epochs": 1, "learning_rate": 1e-4, "device": "cpu", "precision": "float32"}
    if RECIPES[name].is_pretrained:
        options["pretrained"] = request.getfixturevalue("tiny_encoder")()
    model = Classifier(name, **options).fit(terms[0][:45], terms[1][:45])
    found = {
        "revision": RECIPES[name].revision,
        # What the short run leaves unused, such as the schedule.
        "recipe": crc32(repr(RECIPES[name].terms).encode()),
        "probabilities": model.predict_proba(PROBES)[:, :2].ravel().round(4).tolist(),
    }
    recorded = RECORDED.get(name, found | {"revision": None})
    same = recorded["recipe"] == found["recipe"] and np.allclose(
        found["probabilities"], recorded["probabilities"], atol=0.002
    )
    advice = f'put this in revisions.json: "{name}": {json.dumps(found)}'
    assert same or found["revision"] != recorded["revision"], (
        f"the training of {name} has changed: raise its revision in ceclcnn/recipes.py"
    )
    assert found["revision"] == recorded["revision"], advice
