import json
from pathlib import Path

import pandas as pd
import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.recipes import Recipe
from stages.wsd import ingest, learn, tables, vectorise
from stages.wsd.files import read_params

PARAMS = Path(__file__).parents[2] / "experiments" / "wsd" / "params.yaml"
CUES = {"river": "muddy water flowed past the", "money": "she paid her loan at the"}


def write_task(folder, name, count):
    xml, key = "", ""
    for length, word in enumerate(("bank", "branch", "deposit"), start=1):
        xml += f'<lexelt item="{word}">'
        for number in range(count):
            sense = list(CUES)[number % 2]
            context = f"{CUES[sense]} <head>{word}</head> on day {number % (2 * length + 1)}"
            xml += f'<instance id="{name}{number}"><answer senseid="{sense}"/>'
            xml += f"<context>{context}</context></instance>"
            # The key disagrees with the cues for one, two and three instances of the words.
            key += f"{word} {name}{number} {sense if number >= length else 'other'}\n"
        xml += "</lexelt>"
    (folder / name).write_text(xml)
    (folder / f"{name}.key").write_text(key)


def test_the_stages_lead_from_senseval_files_to_the_tables(tmp_path):
    write_task(tmp_path, "train", 24)
    write_task(tmp_path, "test", 10)
    ingest.senseval(Path("train"), Path("test"), Path("test.key"), tmp_path, tmp_path)
    vectorise.main(PARAMS, tmp_path, tmp_path)
    for row in read_params(PARAMS, "datasets", "senseval3", "rows"):
        learn.main(PARAMS, row, tmp_path, tmp_path / f"{row}.json", jobs=1)
    tables.main(PARAMS, "senseval3", tmp_path, tmp_path / "scores.json", tmp_path / "report.md")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["sda-tuned"] == {"train_accuracy": 1, "validation_accuracy": 1, "accuracy": 0.8}
    assert scores["most-frequent"]["accuracy"] < 0.5
    report = (tmp_path / "report.md").read_text()
    assert "| SVM (`svm`) | 0.800 (0.789) |" in report
    assert "| 2 | 24 | 10 | 0.40 | 0.70 | 0.70 | 0.70 | 0.70 |" in report


def test_a_word_is_dropped_only_if_every_learner_is_at_or_below_the_threshold():
    compared = {
        "SVM": pd.DataFrame({"test_right": [3, 3, 9], "test_count": 10}),
        "SdA": pd.DataFrame({"test_right": [2, 4, 9], "test_count": 10}),
    }
    assert list(tables.without_hard_words(compared, 0.3)["SVM"].index) == [1, 2]


def test_every_row_of_the_parameters_is_a_valid_recipe(task):
    for row in read_params(PARAMS, "rows").values():
        estimator = Recipe(**row).estimator(0)
        assert estimator.fit(*task).score(*task) > 0.3
    with pytest.raises(CeclcnnError, match="has no 'sda-9'"):
        read_params(PARAMS, "rows", "sda-9")
