import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ceclcnn import CeclcnnError, Classifier, recipes
from ceclcnn.networks import encoders
from ceclcnn.parts import part_named

ROOT = Path(__file__).parents[1]


def test_no_code_but_the_recipes_knows_a_models_name():
    # "ceclcnn" is also the package, and a migration must name the models of its version.
    names, allowed = set(recipes.RECIPES) - {"ceclcnn"}, {"recipes.py", "schema.py"}
    for path in *ROOT.glob("ceclcnn/**/*.py"), *ROOT.glob("stages/**/*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
        assert path.name in allowed or not strings & names, path


def test_the_documented_encoder_takes_one_file_and_one_row(terms, tmp_path, monkeypatch):
    page = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    file, row = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:2]
    (tmp_path / "pixel.py").write_text(file, encoding="utf-8")
    monkeypatch.setattr(encoders, "__path__", [*encoders.__path__, str(tmp_path)])
    rows = eval(f"{{{row}}}", vars(recipes))
    monkeypatch.setitem(recipes.RECIPES, *next(iter(rows.items())))

    model = Classifier(*rows, epochs=4).fit(*terms)
    model.save(tmp_path / "model")
    loaded = Classifier.load(tmp_path / "model")
    assert type(loaded.model_.terms[0].term.network.encoder).__name__ == "PixelEncoder"
    assert loaded.score(*terms) > 0.9 and len(loaded.neighbors("鰤")["鰤"]) == 5


@pytest.mark.parametrize("model", ["ceclcnn-plus", "ceclcnn", "liu-lookup"])
def test_the_networks_sizes_can_be_set(model, tmp_path):
    options = {"epochs": 1, "code_size": 6, "maps": 10, "wt_mode": "element"}
    Classifier(model, **options).fit([*"鮫松"], [0, 1]).save(tmp_path / "model")
    loaded = Classifier.load(tmp_path / "model")
    assert loaded.character_codes("鮫鯨").shape == (2, 6)
    assert loaded.model_.terms[0].term.network.head.maps == loaded.maps == 10
    assert np.isfinite(loaded.predict_proba(["鮫鯨"])).all()


@pytest.mark.parametrize("name", ["absent", "..model", "os.path", "term", ""])
def test_a_name_from_a_file_finds_only_parts(name):
    with pytest.raises(CeclcnnError, match="there is no term named"):
        part_named(name, package="ceclcnn.terms", role="term")


def test_a_model_with_no_network_needs_no_pytorch():
    code = (
        "import sys, ceclcnn; "
        "ceclcnn.Classifier('ngram-svm').fit(['a', 'b'], [0, 1]).predict(['a']); "
        "print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
