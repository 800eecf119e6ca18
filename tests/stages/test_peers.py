"""The peers' study gives every method the same rows, and chooses nothing by test rows."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
from dvc.repo import Repo

from ceclcnn.sources.corpus import write_corpus
from ceclcnn.sources.user_file import UserFile
from stages.peers import methods, timing
from stages.peers.params import PARAMS, read_study
from stages.peers.pilot import pilot
from stages.peers.resolve import resolve
from stages.peers.rows import few_rows, full_rows, pilot_rows
from stages.peers.run import train_and_score
from stages.peers.summary import read_runs, summary

STUDY = Path(__file__).parents[2] / "experiments/peers"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site"))
    monkeypatch.setattr(timing, "_LEAST_SECONDS", 0.001)
    PARAMS.parent.mkdir(parents=True)
    for name in "dvc.yaml", "params.yaml":
        shutil.copy(STUDY / name, PARAMS.parent)


@pytest.fixture
def corpus(terms_csv):
    rows = UserFile(path=terms_csv).corpus()
    write_corpus(rows, Path("corpus"))
    resolve(Path("settings"))
    return rows


def record(name, **figures):
    path = Path("results", f"{name}.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"test_rows": 400, "device": "cpu", "commit": "a"} | figures))


def test_the_stages_write_the_runs_that_the_summary_reads():
    outs = [
        Path(out.def_path) for stage in Repo.init(no_scm=True).index.stages for out in stage.outs
    ]
    results = [path for path in outs if {"few", "full"} & set(path.parts)]
    for path in results:
        record(path.relative_to(PARAMS.parent / "results").with_suffix(""), accuracy=0.5)
    runs = read_runs(read_study(), Path("results"))
    assert runs["accuracy"].tolist() == [0.5] * len(results)


def test_the_rows_are_bounded_and_never_mix_with_the_test_rows(corpus):
    sizes = read_study().sizes.model_copy(update={"most_learnt": 100, "most_validation": 20})
    full, few, other = full_rows(corpus, sizes), *(few_rows(corpus, sizes, n) for n in (0, 1))
    assert full["split"].value_counts().to_dict() == {"train": 80, "val": 20, "test": 48}
    learnt, (_, validation) = few.query("split != 'test'"), pilot_rows(corpus, sizes)
    assert learnt["label"].value_counts().tolist() == [16] * 3 and set(few["id"]) != set(
        other["id"]
    )
    assert set(corpus.loc[learnt.index, "split"]) == {"train"}
    assert set(corpus.loc[validation.index, "split"]) == {"val"}
    pd.testing.assert_frame_equal(*(rows.query("split == 'test'") for rows in (full, few)))


def test_a_peer_is_tuned_on_validation_rows_and_then_learns_them(corpus, monkeypatch):
    truth, sizes = corpus.set_index("text"), []

    def frozen(texts, labels, seed, device, *, cost):
        """The middle setting is right on the validation rows alone, and the others on the rest."""
        sizes.append(len(texts))
        knows = (truth["split"] == "val") == (cost == 0.03)
        return lambda new, _: truth["label"].where(knows, "")[new].tolist()

    monkeypatch.setattr(methods.encoders, "frozen", frozen)
    Path("pilots").mkdir()
    train_and_score(Path("corpus"), Path("settings/frozen-full.json"), Path("full"))
    pilot(Path("corpus"), Path("settings/frozen-few.json"), Path("pilots/terms.json"))
    train_and_score(
        Path("corpus"), Path("settings/frozen-few.json"), Path("few"), 0, Path("pilots")
    )
    for result in (json.loads(Path(name).read_bytes()) for name in ("full", "few")):
        assert (result["settings"], result["accuracy"]) == ({"cost": 0.03}, 0)
    assert sizes == [168] * 3 + [192] + [48] * 4


def test_a_run_of_our_own_model(corpus):
    train_and_score(Path("corpus"), Path("settings/svm-few.json"), Path("result"), draw=0)
    result = json.loads(Path("result").read_bytes())
    assert result["accuracy"] > 0.65 and (result["learnt_rows"], result["test_rows"]) == (48, 48)
    assert result["speed"] > 0
    assert result["device"] != "cpu" or result["training_seconds"] > 0


def test_a_costly_peer_tries_its_settings_on_a_part_and_then_learns_all(corpus, monkeypatch):
    sizes, plan = [], Path("settings/fine-tuned-full.json")

    def fine_tuned(texts, labels, seed, device, **options):
        sizes.append(sum(map(len, texts)))
        return lambda new, _: labels[:1] * len(new)

    monkeypatch.setattr(methods.encoders, "fine_tuned", fine_tuned)
    plan.write_text(json.dumps(json.loads(plan.read_bytes()) | {"trial_characters": 100}))
    train_and_score(Path("corpus"), plan, Path("full"))
    assert all(80 < size <= 100 for size in sizes[:3])
    assert sizes[3:] == [corpus.query("split != 'test'")["text"].str.len().sum()]


def test_setfit_s_batches_give_the_same_embeddings_with_less_padding():
    widths = []

    def forward(batch):
        widths.append(batch["input_ids"].shape[1])
        return {"sentence_embedding": (batch["input_ids"] * batch["attention_mask"]).sum(1)}

    mask = torch.arange(9) < torch.tensor([3, 9, 1, 4, 2, 2, 7, 5])[:, None]
    batch = {"input_ids": torch.arange(72).view(8, 9), "attention_mask": mask, "modality": "text"}
    grouped = methods.encoders.without_most_padding(forward)(batch)
    assert widths == [2, 3, 5, 9]
    assert grouped["sentence_embedding"].equal(forward(batch)["sentence_embedding"])


def test_the_report_compares_only_what_is_complete():
    study = read_study()
    for method in study.methods:
        for dataset in study.datasets:
            special = {("svm", "jrte"): 0.8, ("setfit", dataset): 0.6, ("max", dataset): 0.7}
            record(f"full/{method}/{dataset}", accuracy=special.get((method, dataset), 0.5))
    record("few/max/jrte-0", accuracy=0.9)
    summary(Path("results"), Path())
    report = Path("report.md").read_text(encoding="utf-8")
    assert "`ceclcnn-max` is +6.0 points from each" in report and "+10.0 from the peer" in report
    assert "lowest on `jrte`, at -5.0 standard errors" in report and "90.0" not in report


def test_the_committed_tables_are_those_of_the_committed_runs():
    summary(STUDY / "results", Path())
    for name in "report.md", "scores.json":
        assert Path(name).read_bytes() == (STUDY / name).read_bytes()
