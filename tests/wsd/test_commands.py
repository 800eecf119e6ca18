import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ceclcnn.cli.wsd import app
from ceclcnn.wsd.analysis import analyser_releases
from ceclcnn.wsd.inputs import read_instances
from ceclcnn.wsd.instances import Instance
from ceclcnn.wsd.model import SenseModel
from ceclcnn.wsd.recipes import LEARNERS, Recipe

ANSWERS = "頭 a body\n頭 b leader\nかける c call\nかける d hang\n水 e water\n"


@pytest.fixture(autouse=True)
def log_handlers_restored(monkeypatch):
    monkeypatch.setattr("ceclcnn.progress.log.handlers", [])


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_train_predict_and_score(samples, tmp_path, write):
    model = tmp_path / "senses.model"
    assert run("train", samples / "senses.csv", "--output", model, "--jobs", 1).exit_code == 0
    answers = run("predict", model, samples / "new.csv").stdout
    assert answers == ANSWERS
    key = write(ANSWERS.replace("water", "flood"), "key")
    result = json.loads(run("score", key, write(answers, "answers")).stdout)
    assert (result["precision"], result["recall"]) == (0.8, 0.8)


def test_senses_are_answered_as_they_were_written(samples, tmp_path, write):
    table = (samples / "senses.csv").read_text(encoding="utf-8")
    table = table.replace(",body", ",①").replace(",leader", ",頭（長）")
    run("train", write(table, "a.csv"), "--output", tmp_path / "model", "--jobs", 1)
    answers = run("predict", tmp_path / "model", samples / "new.csv").stdout
    assert answers == ANSWERS.replace("body", "①").replace("leader", "頭（長）")


def test_a_wide_bar_parts_senses_and_near_twins_are_named(tmp_path, write):
    rows = "1,頭,,頭,,body｜mind\n2,頭,,頭,,Body\n3,手,,手,,Mind\n"
    table = write(f"id,word,left,target,right,sense\n{rows}", "a.csv")
    assert read_instances(table, labelled=True)[0].senses == ("body", "mind")
    warnings = run("train", table, "--output", tmp_path / "model", "--jobs", 1).stderr
    assert "頭 has the senses 'Body' and 'body'" in warnings and "Mind" not in warnings


def test_a_version_1_model_still_predicts(samples):
    assert run("predict", samples / "version-1.safetensors", samples / "new.csv").stdout == ANSWERS


def test_line_breaks_beside_the_target_survive_saving(samples, tmp_path):
    instances = read_instances(samples / "line-breaks.csv", labelled=True)
    model = SenseModel.train(instances, Recipe("naive-bayes"), jobs=1)
    assert {"left=\na", "right=a\n", "right=a\nb"} <= set(model.slots["bank"])
    model.save(tmp_path / "model")
    for path in tmp_path / "model", samples / "line-breaks-version-1.safetensors":
        loaded = SenseModel.load(path)
        assert loaded.slots == model.slots
        assert loaded.predict(instances) == ["money", "river"]


def test_a_model_names_the_analyser_that_it_needs(samples, tmp_path):
    model = SenseModel.train(read_instances(samples / "senses.csv", labelled=True), jobs=1)
    model.save(tmp_path / "same")
    assert SenseModel.load(tmp_path / "same").analysers == analyser_releases("ja")
    assert not run("predict", tmp_path / "same", samples / "new.csv").stderr
    replace(model, analysers=model.analysers | {"sudachidict_core": "1"}).save(tmp_path / "other")
    result = run("predict", tmp_path / "other", samples / "new.csv")
    assert result.stdout == ANSWERS and "pip install sudachidict_core==1" in result.stderr


def test_an_unseen_word_is_unassignable_and_named(samples, write):
    new = write("id,word,left,target,right\n1,橋,,橋,を渡る\n", "new.csv")
    result = run("predict", samples / "version-1.safetensors", new)
    assert result.stdout == "橋 1 U\n"
    assert "not in the training data" in result.stderr


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_survives_saving(samples, tmp_path, learner):
    instances = read_instances(samples / "senses.csv", labelled=True)
    model = SenseModel.train(instances, Recipe(learner), thesaurus={"壁": ["1.4440"]}, jobs=1)
    model.save(tmp_path / "model")
    loaded = SenseModel.load(tmp_path / "model")
    assert loaded.predict(instances) == model.predict(instances)
    assert loaded.describe.thesaurus == {"壁": ["1.4440"]}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learner", LEARNERS)
def test_one_instance_is_enough(learner):
    instances = [Instance("1", "bank", "", "bank", "", ("money",))]
    assert SenseModel.train(instances, Recipe(learner), jobs=1).predict(instances) == ["money"]


def test_a_sense_seen_once_can_be_the_answer(samples):
    model = SenseModel.train(read_instances(samples / "senses.csv", labelled=True), jobs=1)
    assert model.predict([Instance("1", "頭", "来月の", "頭", "に引っ越そう。")]) == ["start"]


def test_the_model_does_not_depend_on_the_number_of_jobs(samples, tmp_path):
    for jobs in (1, 2):
        options = ["--learner", "sda", "--jobs", jobs, "--output", tmp_path / str(jobs)]
        run("train", samples / "senses.csv", *options)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_failed_training_loses_neither_the_old_model_nor_the_input(samples, write):
    unlabelled = write("id,word,left,target,right,sense\n1,a,,a,,\n", "a.csv")
    old = unlabelled.with_name("old.model")
    run("train", samples / "senses.csv", "--output", old)
    before = old.read_bytes()
    result = run("train", unlabelled, "--output", old)
    assert "no instance has a sense" in result.output
    assert old.read_bytes() == before
    assert "one of the input files" in run("train", unlabelled, "--output", unlabelled).output
    assert "not a ceclcnn model" in run("predict", unlabelled, samples / "new.csv").output


def test_a_short_key_is_read_in_shift_jis_or_in_a_named_encoding(tmp_path):
    key, answers = tmp_path / "key", tmp_path / "answers"
    key.write_bytes("頭 1 上\n".encode("cp932"))
    answers.write_bytes("頭 1 上\n".encode())
    assert json.loads(run("score", key, answers).stdout)["precision"] == 1
    for path in (key, answers):
        path.write_bytes("頭 1 上\n".encode("utf_16_le"))
    assert json.loads(run("score", key, answers, "--encoding", "utf_16_le").stdout)["recall"] == 1
