import shutil
from pathlib import Path

import pandas as pd
import pytest

from ceclcnn import CeclcnnError
from stages.ingest import ingest


@pytest.fixture(autouse=True)
def in_a_project(terms_csv, tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    Path("data/own").mkdir(parents=True)
    rows = pd.read_csv(terms_csv).replace("fish", "=A1").assign(split="train")
    rows.to_csv("data/own/terms.csv", index=False)


def run_ingest(options=""):
    block = f"datasets.jmdict={{source: file, path: data/own/terms.csv{options}}}"
    ingest(Path("corpus.parquet"), Path("manifest.csv"), [block])


def test_a_data_set_that_could_not_be_scored_is_refused_before_training():
    with pytest.raises(CeclcnnError, match="has no test rows"):
        run_ingest()
    assert not Path("corpus.parquet").exists()


def test_the_manifest_holds_no_text_and_no_formula():
    run_ingest(", split_column: ''")
    manifest = pd.read_csv("manifest.csv")
    assert list(manifest) == ["id", "label", "split"] and len(manifest) == 240
    assert set(manifest["label"]) == {"'=A1", "tree", "illness"}
