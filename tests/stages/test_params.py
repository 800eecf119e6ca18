import shutil
from pathlib import Path

import pytest

from ceclcnn import CeclcnnError
from ceclcnn.settings import Settings
from stages.params import read_params


@pytest.fixture(autouse=True)
def in_the_repository(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])


def test_the_pipeline_and_the_library_have_the_same_defaults():
    assert read_params().settings.options() == Settings().options()


def test_overrides_reach_into_blocks():
    assert read_params(["training.learning_rate=1e-3"]).training.learning_rate == 0.001


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("wt_ratoi=0.2", "no setting named wt_ratoi"),
        ("training.epoch=3", r"no setting named training\.epoch"),
        ("re_prob=1.5", "re_prob is 1.5"),
        ("wt_ratio=.nan", "wt_ratio is nan"),
        ("erasing.min_area=0.5", "erasing: a min_ value is above"),
        ("dataset=jmdic", "choose from jmdict, aozora"),
        ("datasets.jmdict={source: file, path: mine.csv}", "move it into data/own"),
        ("datasets.jmdict={source: file, path: data/own/../mine.csv}", "would not notice"),
        ("datasets.aozora.manifests=x", "manifests"),
        ("seed=[", "cannot read the parameters"),
    ],
)
def test_a_wrong_parameter_is_named(override, message):
    with pytest.raises(CeclcnnError, match=message):
        read_params([override])


def test_a_linked_folder_is_refused_because_dvc_would_not_look_inside(tmp_path, monkeypatch):
    shutil.copy("params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    Path("data/own/real/cats").mkdir(parents=True)
    Path("data/own/linked").symlink_to(tmp_path / "data/own/real")
    assert read_params(["datasets.jmdict={source: file, path: data/own/real}"]).source.path.is_dir()
    with pytest.raises(CeclcnnError, match="not a link to a folder"):
        read_params(["datasets.jmdict={source: file, path: data/own/linked}"])
