"""The stages on a data set with several labels a text, called in one process."""

import json
from pathlib import Path

from lxml import html
from ruamel.yaml import YAML

from stages.atlas import atlas
from stages.baseline import baseline
from stages.evaluate import evaluate
from stages.gradcam import gradcam
from stages.ingest import ingest
from stages.neighbors import neighbors
from stages.report import report
from stages.train import train


def test_they_run_from_the_file_to_the_report(tagged, tmp_path, monkeypatch):
    params = YAML().load(Path(__file__).parents[2] / "params.yaml")
    monkeypatch.chdir(tmp_path)
    texts, matrix = tagged
    Path("data/own").mkdir(parents=True)
    matrix.assign(text=texts).to_csv("data/own/a.csv", index=False)
    params["dataset"], params["training"]["epochs"] = "mine", 2
    block = {"source": "file", "path": "data/own/a.csv", "label_column": [*matrix.columns]}
    params["datasets"]["mine"] = block
    YAML().dump(params, Path("params.yaml"))
    here, corpus, glyphs = Path(), Path("corpus.parquet"), Path("atlas.parquet")
    model, yardstick = Path("trained.model"), Path("baseline.model")

    ingest(corpus, Path("manifest.csv"))
    atlas(corpus, glyphs)
    train(corpus, glyphs, model)
    baseline(corpus, yardstick)
    evaluate(corpus, model, yardstick, here, Path("mistakes.json"))
    neighbors(model, glyphs, Path("neighbors.json"))
    gradcam(corpus, model, Path("gradcam.json"), Path("highlights.json"))
    report(here, here, Path("report.html"))
    scores = json.loads(Path("scores.json").read_bytes())
    assert min(scores["micro_f1"], scores["baseline_macro_f1"]) > 0.9
    page = html.fromstring(Path("report.html").read_text(encoding="utf-8"))
    assert f"Micro F1{scores['micro_f1']:.1%}" in page.text_content()
