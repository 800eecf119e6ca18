"""Word senses with a pretrained encoder. Tests of meaning use the real default one."""

import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from ceclcnn.cli.wsd import app
from ceclcnn.errors import CeclcnnError
from ceclcnn.pretrained.encoder import Encoder
from ceclcnn.pretrained.loading import DEFAULT_ENCODER
from ceclcnn.wsd.inputs import read_instances
from ceclcnn.wsd.instances import Instance
from ceclcnn.wsd.model import SenseModel
from ceclcnn.wsd.recipes import TARGETS_REVISION, Recipe
from ceclcnn.wsd.targets import target_vectors


def bank(left, right, *senses):
    return Instance(left, "bank", left, "bank", right, senses)


TRAINING = [
    bank("The", "raised its fees.", "money"),
    bank("The", "approved her loan.", "money"),
    bank("The", "was muddy after floods.", "river"),
    bank("The", "slopes towards the river.", "river"),
]
# No content word here is in the training text.
NEW = [
    bank("That", "manages savings accounts.", "money"),
    bank("That", "went bankrupt, ruining investors.", "money"),
    bank("That", "of the stream has reeds.", "river"),
    bank("That", "of the lake is grassy.", "river"),
]


@pytest.fixture(scope="module")
def real(downloaded):
    downloaded(None)
    return SenseModel.train(TRAINING, Recipe(pretrained=DEFAULT_ENCODER), jobs=1)


@pytest.fixture(scope="module")
def tiny(tiny_encoder):
    return Encoder.load(str(tiny_encoder()))


def vector(encoder, left, target, right, language="ja"):
    instance = Instance("1", "w", left, target, right)
    return target_vectors(encoder, [instance], language)[instance]


def test_the_encoder_knows_words_that_training_never_showed(real):
    right = [instance.senses[0] for instance in NEW]
    assert real.predict(NEW) == right
    assert SenseModel.train(TRAINING, jobs=1).predict(NEW) != right


def test_a_vector_is_that_of_the_targets_own_tokens_in_the_upper_layers(real):
    tokens = real.encoder.tokenizer.encode("雨だ。友人に電話をかけた。")
    output = real.encoder.network(torch.tensor([tokens.ids]), output_hidden_states=True)
    expected = torch.stack(output.hidden_states[8:])[:, 0, tokens.tokens.index("電話")].mean(0)
    found = vector(real.encoder, "雨だ。\n友人に", "電話", "をかけた。")
    assert found == pytest.approx(expected.numpy(), abs=1e-4)


def test_english_is_read_by_the_sentence_whatever_its_spaces(real):
    spaced = vector(real.encoder, "It rained. On  the ", "bank", " of it. Fine.", "en")
    assert np.array_equal(spaced, vector(real.encoder, "On the", "bank", "of it.", "en"))


def test_an_instances_result_does_not_depend_on_its_batch(real, monkeypatch):
    monkeypatch.setattr("ceclcnn.wsd.targets._INSTANCES_A_BLOCK", 3)
    together = target_vectors(real.encoder, NEW, "en")
    for instance in NEW:
        alone = target_vectors(real.encoder, [instance], "en")[instance]
        assert alone == pytest.approx(together[instance], abs=1e-4)
    assert [real.predict([instance])[0] for instance in NEW] == real.predict(NEW)
    assert real.predict([replace(NEW[0], word="shore")]) == ["U"]


def test_only_the_nearest_tokens_are_read(tiny):
    near = vector(tiny, "あ" * 24, "鮫", "い" * 24)
    assert np.array_equal(near, vector(tiny, "松" * 900 + "あ" * 24, "鮫", "い" * 24 + "杉" * 900))
    assert not np.array_equal(near, vector(tiny, "松" + "あ" * 23, "鮫", "い" * 24))


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize(
    "target", ["\u200b", "[SEP]", "\ud800", pytest.param("㍿" * 5000, id="long")]
)
def test_any_target_gets_a_finite_vector(tiny, target, language):
    for side in "", "あ" * 99:
        assert np.isfinite(vector(tiny, side, target, side, language)).all()


def test_the_vectors_change_only_with_the_revision(tiny):
    """A study encodes its text again only when the revision changes."""
    found = [
        round(float(value), 3)
        for language in ("ja", "en")
        for value in vector(tiny, "松. " + "あい" * 9, "鮫鯛", "。杉" * 20, language)[:3]
    ]
    recorded = pytest.approx([0.183, -0.7, -0.497, 0.197, -0.625, -0.717], abs=0.005)
    assert (TARGETS_REVISION, found) == (1, recorded), (
        f"raise TARGETS_REVISION in ceclcnn/wsd/recipes.py, and record it here with {found}"
    )


@pytest.mark.parametrize("learner", ["svm", "sda"])
def test_the_model_file_needs_no_other(samples, tiny_encoder, tmp_path, learner):
    folder = shutil.copytree(tiny_encoder(), tmp_path / "encoder")
    table, path = samples / "senses.csv", tmp_path / "model"
    options = ["-o", path, "--learner", learner, "--pretrained", folder, "--jobs", 1]
    assert CliRunner().invoke(app, ["train", *map(str, [table, *options])]).exit_code == 0
    instances = read_instances(table, labelled=True)
    recipe = Recipe(learner, unlabelled=True, pretrained=str(folder))
    trained = SenseModel.train(instances, recipe, jobs=1)
    shutil.rmtree(folder)
    loaded = SenseModel.load(path)
    assert loaded.predict(instances) == trained.predict(instances)
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == path.read_bytes()


@pytest.mark.filterwarnings("error")
def test_one_instance_is_enough(tiny_encoder):
    model = SenseModel.train(TRAINING[:1], Recipe(pretrained=str(tiny_encoder())), jobs=1)
    assert model.predict(NEW[2:]) == ["money", "money"]


def test_a_documents_name_is_learnt_from_but_never_read_in_prediction(tiny_encoder):
    named = [replace(instance, document=instance.senses[0]) for instance in TRAINING]
    model = SenseModel.train(named, Recipe(pretrained=str(tiny_encoder())), jobs=1)
    assert {"document:money", "document:river"} <= set(model.slots["bank"])
    for document in "money", "river":
        assert model.predict([replace(x, document=document) for x in NEW]) == model.predict(NEW)


def test_a_bad_choice_is_refused_before_any_training(tiny_encoder, monkeypatch):
    folder = str(tiny_encoder())
    monkeypatch.setattr("ceclcnn.wsd.model.analyse_all", lambda *_: pytest.fail("training began"))
    with pytest.raises(CeclcnnError, match="choose a learner from ridge, sda, svm"):
        Recipe("naive-bayes", pretrained=folder)
    for name in "./no/such/folder", "":
        with pytest.raises(CeclcnnError, match="neither a folder nor a model"):
            SenseModel.train(TRAINING, Recipe(pretrained=name))
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(CeclcnnError, match="needs the extra `pretrained`"):
        SenseModel.train(TRAINING, Recipe(pretrained=folder))
