"""The paper's study: its stages agree with its parameters, and its tables with its runs."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from dvc.repo import Repo

from ceclcnn import CeclcnnError
from ceclcnn.analysis.explanation import Explanation
from ceclcnn.model import Model
from ceclcnn.recipes import RECIPES
from ceclcnn.sources.corpus import write_corpus
from ceclcnn.sources.user_file import UserFile
from stages.paper.looks import ranks_of
from stages.paper.params import PARAMS, read_study
from stages.paper.resolve import resolve
from stages.paper.run import train_and_score
from stages.paper.summary import summary
from stages.provenance import current_commit

STUDY = Path(__file__).parents[2] / "experiments/paper"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site"))
    shutil.copytree(STUDY, PARAMS.parent, ignore=shutil.ignore_patterns("data"))
    shutil.copy(STUDY.parents[1] / "params.yaml", ".")


def edit(old, new):
    text = PARAMS.read_text(encoding="utf-8")
    assert old in text
    PARAMS.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_one_word_adds_a_data_set_to_the_stages_and_the_tables():
    edit("wikipedia-ko]", "wikipedia-ko, wikipedia-ja]")
    stages = Repo.init(no_scm=True).index.stages
    files = [Path(out.def_path) for stage in stages for out in stage.outs]
    written = sorted(f"{path.parent.name}/{path.stem}" for path in files if "runs" in path.parts)
    assert written == sorted(f"{name}/{row}-{seed}" for name, row, seed in read_study().runs())
    assert sum(name.startswith("wikipedia-ja/") for name in written) == 10
    assert Path("experiments/paper/data/wikipedia-ja/corpus.parquet") in files


def test_a_misspelt_row_is_named():
    edit("re-ce, ce,", "re-ce, ec,")
    with pytest.raises(CeclcnnError, match="no row is named 'ec'"):
        read_study()


def test_a_run_trains_its_row(terms_csv):
    corpus = Path("corpus.parquet")
    write_corpus(UserFile(path=terms_csv).corpus(), corpus)
    edit("{patience: 4}", "{epochs: 5}")
    edit("rows: [re-ce-wt, plus]\n    texts: 300", "rows: [liu-visual]\n    texts: 3")
    resolve(Path("settings"))
    plan = Path("settings/jmdict-liu-visual.json")
    train_and_score(corpus, plan, 0, Path("model"), Path("scores.json"))
    scores = json.loads(Path("scores.json").read_bytes())
    assert scores["accuracy"] > 0.65 and scores["commit"] == current_commit()
    assert scores["epochs"] == 5 and set(scores["deletion"]) >= {"drop_top_tenth"}
    settings = Model.load(Path("model")).provenance.settings
    assert (settings["model"], settings["epochs"], settings["seed"]) == ("liu-visual", 5, 0)


def test_a_setting_or_a_revision_changes_only_the_files_of_its_rows(monkeypatch):
    resolve(Path("before"))
    edit("element, wt_ratio: 0.4", "element, wt_ratio: 0.5")
    edit("{model: ceclcnn-plus}", "{model: ceclcnn-plus, re_prob: 0.3}")  # as it was by default
    recipe = RECIPES["cae-clcnn"]
    monkeypatch.setitem(RECIPES, "cae-clcnn", replace(recipe, revision=recipe.revision + 1))
    resolve(Path("after"))
    changed = {
        path.stem
        for path in Path("after").iterdir()
        if path.read_bytes() != Path("before", path.name).read_bytes()
    }
    rows = {"element-40", "clcnn", "clcnn-wt"}
    assert changed == {f"{dataset}-{row}" for dataset, row, _ in read_study().runs() if row in rows}


def test_the_committed_tables_are_those_of_the_committed_runs():
    summary(STUDY / "results", Path())
    for name in "report.md", "scores.json":
        assert Path(name).read_bytes() == (STUDY / name).read_bytes()


def test_seeds_are_reported_as_mean_and_standard_deviation():
    results = PARAMS.parent / "results"
    for seed, accuracy in enumerate([0.1, 0.2, 0.3]):
        path = results / f"runs/jmdict/ce-{seed}.json"
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"accuracy": accuracy}))
    summary(results, Path())
    assert "| CE-CLCNN | 54.4 | 20.0 ± 10.0 |" in Path("report.md").read_text(encoding="utf-8")
    assert json.loads(Path("scores.json").read_bytes())["jmdict"]["ce"] == 0.2


def test_figure_3_ranks_each_occurrence_of_the_word():
    why = {"text": "吾輩は猫吾輩", "label": "a", "confidence": 1, "weights": [3, 2, 0, 1, -1, -1]}
    explanation = Explanation(**why, runner_up="b", runner_up_confidence=0)
    assert ranks_of("吾輩", explanation) == [1, 5]
    with pytest.raises(CeclcnnError, match="does not have the word"):
        ranks_of("犬", explanation)
