import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.recipes import LEARNERS
from stages.provenance import current_commit
from stages.wsd.encode import encode
from stages.wsd.learn import learn
from stages.wsd.params import PARAMS, read_study
from stages.wsd.resolve import resolve
from stages.wsd.senseval import senseval
from stages.wsd.tables import tables, without_hard_words
from stages.wsd.vectorise import vectorise

STUDY = Path(__file__).parents[2] / PARAMS.parent
CUES = {"river": "muddy water flowed past the", "money": "she paid her loan at the"}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PARAMS.parent.mkdir(parents=True)
    shutil.copy(STUDY / PARAMS.name, PARAMS)


def edit(old, new):
    text = PARAMS.read_text(encoding="utf-8")
    assert old in text
    PARAMS.write_text(text.replace(old, new, 1), encoding="utf-8")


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


def test_the_stages_lead_from_senseval_files_to_the_tables(tmp_path, tiny_encoder):
    edit("distilbert/distilbert-base-uncased", str(tiny_encoder()))
    write_task(tmp_path, "train", 24)
    write_task(tmp_path, "test", 10)
    senseval(Path("train"), Path("test"), Path("test.key"), tmp_path, tmp_path)
    resolve(Path("settings"))
    encode(Path("settings/encoders/senseval3.json"), tmp_path, Path("targets"))
    vectorise(tmp_path, Path("targets"), tmp_path)
    for row in read_study().datasets["senseval3"].rows:
        learn(Path(f"settings/{row}.json"), tmp_path, tmp_path / f"{row}.json", jobs=1)
    assert json.loads(Path("svm.json").read_bytes())["commit"] == current_commit()
    tables("senseval3", tmp_path, tmp_path / "scores.json", tmp_path / "report.md")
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
    assert list(without_hard_words(compared, 0.3)["SVM"].index) == [1, 2]


def test_every_row_of_the_parameters_learns(task):
    for row in read_study().rows.values():
        assert row.recipe.estimator().fit(*task).score(*task) > 0.3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("min_instances", "min_instance", r"no setting named wsd\.jsemcor\.min_instance"),
        ("wsd:", "seed: 1\nwsd:", "no setting named seed"),
        ("{C: 0.03}", "{c: 0.03}", r"wsd\.rows\.svm: svm has no setting 'c'"),
        ("features: paper", "features: papers", "no 'papers' features"),
        ("{C: 0.03}", "{C: 0.03}, pretrained: true", "pretrained needs the weighted features"),
        ("sda-2, sda-4,", "sda-2, sda-9,", "no row is named 'sda-9'"),
        ("MLP: mlp-16", "MLP: mlp-4", "'mlp-4' is in a table"),
        (", weighted: null", "", "max_slots needs the keys paper and weighted"),
    ],
)
def test_a_wrong_parameter_is_named(old, new, message):
    edit(old, new)
    with pytest.raises(CeclcnnError, match=message):
        read_study()


def test_a_setting_or_a_revision_changes_only_the_files_of_its_rows(monkeypatch, changed_files):
    resolve(Path("before"))
    edit("{dropout: 0.5}", "{dropout: 0.4}")
    edit("{learner: ridge}", "{learner: ridge, features: weighted}")  # as it was by default
    edit("distilbert/distilbert-base-uncased", "google-bert/bert-base-uncased")
    mlp = LEARNERS["mlp"]
    monkeypatch.setitem(LEARNERS, "mlp", replace(mlp, revision=mlp.revision + 1))
    resolve(Path("after"))
    assert changed_files("before", "after") == {"sda-tuned-dropout", "mlp-4", "mlp-16", "senseval3"}


@pytest.mark.parametrize("dataset", ["jsemcor", "senseval3"])
def test_the_committed_tables_are_those_of_the_committed_runs(dataset):
    tables(dataset, STUDY / dataset / "rows", Path("scores.json"), Path("report.md"))
    for name in "report.md", "scores.json":
        assert Path(name).read_bytes() == (STUDY / dataset / name).read_bytes()
