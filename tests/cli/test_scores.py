"""What `train` and `evaluate` print can be acted on."""

import csv
import io
import json
import random
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest
from lxml import html

from ceclcnn import Classifier

FILES = Path(__file__).parents[1] / "cases/files"
KANA = "あいうえおかきくけこさしすせそたちつてと"


@pytest.fixture
def train(ceclcnn, tmp_path):
    def run(rows, *options, model="ngram-svm"):
        path = tmp_path / "rows.csv"
        if isinstance(rows, pd.DataFrame):
            rows.to_csv(path, index=False)
        file = path if isinstance(rows, pd.DataFrame) else rows
        return ceclcnn("train", file, "-o", tmp_path / "m", "--model", model, *options)

    return run


@pytest.fixture
def rows(terms):
    return pd.DataFrame({"text": terms[0], "label": terms[1]})


def half_learnable(count, seed):
    """Half of the texts show their class, and the others could be either."""
    rng = random.Random(seed)
    labels = rng.choices("鮫松", k=count)
    texts = ["".join(rng.choices(KANA, k=5)) + rng.choice([label, "の"]) for label in labels]
    return pd.DataFrame({"text": texts, "label": labels})


@pytest.mark.parametrize(
    ("name", "lowest", "highest"),
    [
        ("stock-answer-control.csv", 0.93, 1),
        ("stock-answer-one-mislabel.csv", 0.93, 1),
        ("trailing-space-twins.csv", 0, 0.45),
        ("digit-twins.csv", 0, 0.45),
    ],
)
def test_repeated_texts_neither_flatter_nor_spoil_the_score(train, name, lowest, highest):
    assert lowest <= json.loads(train(FILES / name, "--json").stdout)["accuracy"] <= highest


@pytest.mark.parametrize("options", [[], ["--folds", 3]])
def test_twins_in_different_groups_do_not_flatter_it_either(train, options):
    rows = pd.read_csv(FILES / "digit-twins.csv")
    rows["group"] = random.Random(0).choices(range(150), k=len(rows))
    fresh = half_learnable(600, 0).assign(label=[*"abc"] * 200, group=[*range(150)] * 4)
    result = train(pd.concat([rows, fresh]), "--json", *options)
    assert json.loads(result.stdout)["accuracy"] < 0.45 and "are not scored" in result.stderr


def test_rows_that_cannot_be_scored_are_named_with_the_cause(train, rows):
    assert "250 rows (62%) repeat one text" in train(FILES / "stock-answer-control.csv").stderr
    numbered = pd.DataFrame({"text": [f"{n}点" for n in range(30)], "label": [*"ab"] * 15})
    assert "only 1 different texts" in train(numbered).stderr
    assert "only 2 groups" in train(rows.assign(group=[*"ab"] * 120)).stderr
    assert "only 1 group(s)" in train(rows.assign(group=[*"abcd"] * 60)).stdout


def test_a_model_no_better_than_the_commonest_class_says_so_first(train):
    assert (
        "better than that of always answering"
        in train(FILES / "minimal-pairs.csv").stdout.split("\n")[0]
    )


def test_a_share_is_rounded_once(train, tmp_path):
    printed = train(FILES / "rounding.csv", "--report", tmp_path / "r.html").stdout
    for text in printed, (tmp_path / "r.html").read_text(encoding="utf-8"):
        assert "94.3%" in text and "94.2%" not in text


def test_a_file_with_no_train_rows_names_the_way_out(train):
    assert "no row is in the train split" in (error := train(FILES / "all-dev.csv").output)
    assert "--split-column ''" in error
    assert train(FILES / "all-dev.csv", "--split-column", "").exit_code == 0


def test_a_missed_rare_class_is_named_and_class_weights_find_it(train):
    rng = random.Random(0)
    texts = ["".join(rng.choices(KANA, k=6)) + mark for mark in "鮫" * 100 + "の" * 1900]
    rows = pd.DataFrame(
        {"text": texts, "label": (["rare"] + ["common"] * 3) * 25 + ["common"] * 1900}
    )
    plain, balanced = (
        json.loads(train(rows, "--json", *options).stdout)
        for options in ([], ["--class-weight", "balanced"])
    )
    assert "of 'rare'. Train with --class-weight balanced" in plain["warnings"][-1]
    assert plain["classes"][1]["recall"] < 0.5 < balanced["classes"][1]["recall"]


@pytest.mark.parametrize("options", [[], ["--folds", 3]])
def test_without_a_split_column_the_model_learns_from_every_row(train, rows, options, tmp_path):
    rows.loc[len(rows)] = "犬", "dog"
    printed = train(rows, *options).stdout
    assert "learnt from all 241 rows" in printed and "has the label: 'dog'" in printed
    assert f"Accuracy on {240 if options else 48} held-out texts" in printed
    assert Classifier.load(tmp_path / "m").score(rows["text"], rows["label"]) == 1


def test_given_test_rows_are_never_learnt_but_validation_rows_are(train, rows, ceclcnn, tmp_path):
    rows["split"] = ["train"] * 180 + ["val"] * 30 + ["test"] * 30
    assert "from the 210 train and val rows" in train(rows).stdout
    printed = ceclcnn("evaluate", tmp_path / "m", tmp_path / "rows.csv").stdout
    assert printed.startswith("The model has already seen 210 of the 240 texts")
    assert "--split-column ''" in train(rows, "--folds", 3).output


def test_train_and_evaluate_print_the_same_json(train, ceclcnn, tmp_path):
    rows = half_learnable(600, 0).assign(split=["train"] * 400 + ["test"] * 200)
    trained = json.loads(train(rows, "--json").stdout)
    rows[400:].to_csv(tmp_path / "test.csv", index=False)
    evaluated = json.loads(
        ceclcnn("evaluate", tmp_path / "m", tmp_path / "test.csv", "--json").stdout
    )
    assert evaluated.items() <= trained.items()
    assert trained["accuracy_low"] < trained["accuracy"] < trained["accuracy_high"]


def test_accepted_rows_reach_the_target_precision(train, ceclcnn, tmp_path):
    assert "texts accepted" in train(half_learnable(5000, 2)).stdout
    half_learnable(1000, 3).to_csv(new := tmp_path / "new.csv", index=False)
    printed = ceclcnn("predict", tmp_path / "m", new, "--target-precision", 0.95).stdout
    accepted = pd.read_csv(io.StringIO(printed), dtype=str).query("accepted == 'true'")
    assert len(accepted) > 350 and (accepted["prediction"] == accepted["label"]).mean() >= 0.94
    scores = json.loads(ceclcnn("evaluate", tmp_path / "m", new, "--json").stdout)
    unproven = ceclcnn("predict", tmp_path / "m", new, "--target-precision", 0.9999)
    assert "no row will be accepted" in unproven.stderr and ",true" not in unproven.stdout
    assert scores["accepted_at_95"] == len(accepted) / 1000
    assert (
        "give a fraction"
        in ceclcnn("predict", tmp_path / "m", new, "--target-precision", 95).output
    )


def test_an_older_model_is_scored_but_has_no_precision_to_promise(ceclcnn, terms_csv, tmp_path):
    old = Path(__file__).parents[1] / "formats/saved/version-1.safetensors"
    printed = ceclcnn("evaluate", old, terms_csv, "--report", tmp_path / "r.html").stdout
    assert "240 texts" in printed and "accepted" not in printed
    assert "train it again" in ceclcnn("predict", old, terms_csv, "--target-precision", 0.9).output
    assert json.loads(ceclcnn("info", old, "--json").stdout)["format_version"] == 1


def test_the_report_has_the_printed_figures_and_the_mistakes_rows(train, rows, tmp_path):
    rows["split"] = ["train"] * 200 + ["test"] * 40
    rows.loc[230] = "鮫<b>", "tree", "test"
    result = train(rows, "--report", tmp_path / "r.html", "--epochs", 3, model="ceclcnn-plus")
    page = html.fromstring((tmp_path / "r.html").read_text(encoding="utf-8"))
    _, interval, lead = result.stdout.splitlines()[:3]
    assert lead in page.text_content() and "ngram-svm" in lead
    assert interval.removeprefix("95% interval").split(";")[0] in page.text_content()
    assert [cell.text_content() for cell in page.xpath("//section[last()]//td")][:2] == [
        "row 232",
        "鮫<b>",
    ]
    assert "Nearest characters" in page.text_content()


def test_audit_puts_swapped_labels_first(ceclcnn, rows, tmp_path):
    rows.loc[[0, 30, 99], "label"] = "tree"
    rows.loc[len(rows)] = "鮪の", "fihs"
    rows.to_csv(tmp_path / "rows.csv", index=False)
    result = ceclcnn("audit", tmp_path / "rows.csv")
    worst = list(csv.DictReader(io.StringIO(result.stdout)))[:3]
    assert {row["id"] for row in worst} == {"row 2", "row 32", "row 101"}
    assert {(row["label"], row["prediction"]) for row in worst} == {("tree", "fish")}
    assert "row 242 ('fihs')" in result.stderr


def test_audit_sees_one_wrong_label_among_copies(ceclcnn):
    printed = ceclcnn("audit", FILES / "stock-answer-one-mislabel.csv").stdout
    assert printed.splitlines()[1].startswith("row 407,特になし,要望,回答なし")


def test_info_and_version(train, rows, ceclcnn, tmp_path):
    accuracy = json.loads(
        train(rows.rename(columns={"text": "本文"}), "--text-column", "本文", "--json").stdout
    )["accuracy"]
    info = json.loads(ceclcnn("info", tmp_path / "m", "--json").stdout)
    assert (info["model"], info["format_version"], info["rows"]) == ("ngram-svm", 3, 240)
    assert info["labels"] == ["fish", "illness", "tree"] and info["scores"]["accuracy"] == accuracy
    assert "本文" in ceclcnn("info", tmp_path / "m").stdout
    assert ceclcnn("--version").stdout == f"ceclcnn {version('ceclcnn')}\n"


def test_the_default_model_on_few_rows_points_to_the_pretrained_one(train, rows, monkeypatch):
    def hints(model):
        notes = train(rows[:30], "--epochs", 1, model=model).stderr.splitlines()
        return sum("ceclcnn-max" in line for line in notes)

    assert hints("ceclcnn-plus") == 1 and hints("ngram-svm") == 0
    monkeypatch.setattr("ceclcnn.analysis.remarks._FEW_ROWS_A_CLASS", 9)
    assert hints("ceclcnn-plus") == 0
