import shutil
from pathlib import Path

from ceclcnn.model import Model
from stages.atlas import atlas
from stages.ingest import ingest
from stages.train import train

ROOT = Path(__file__).parents[2]


def test_the_pipelines_model_remembers_a_users_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "params.yaml", tmp_path)
    Path("data/own").mkdir(parents=True)
    shutil.copy(ROOT / "tests/cases/files/headerless-label-text.txt", "data/own/a.txt")
    block = "{source: file, path: data/own/a.txt, no_header: true, text_column: 2, label_column: 1}"
    overrides = [f"datasets.own={block}", "dataset=own", "model=ngram-svm"]
    corpus, glyphs, model = map(Path, ["corpus.parquet", "atlas.parquet", "a.model"])
    ingest(corpus, overrides=overrides)
    atlas(corpus, glyphs, overrides=overrides)
    train(corpus, glyphs, model, overrides=overrides)
    columns = {"text_column": ["2"], "label_column": ["1"], "no_header": True, "widths": [2, 2]}
    assert Model.load(model).provenance.columns == columns
