import io
import json
from pathlib import Path

import pandas as pd
import pytest
from lxml import html

from ceclcnn import Classifier

FILES = Path(__file__).parents[1] / "cases/files"
SVM = "--model", "ngram-svm"


@pytest.fixture(scope="module")
def rows(tagged):
    texts, matrix = tagged
    lists = [list(matrix.columns[row > 0]) for row in matrix.to_numpy()]
    return matrix.assign(text=texts, label=lists)


@pytest.fixture(scope="module")
def trained_on_cells(ceclcnn, rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    rows.assign(label=rows["label"].map(" ; ".join)).to_csv(folder / "rows.csv", index=False)
    options = "--label-separator", ";", "--epochs", 3, "--report", folder / "r.html"
    return folder, ceclcnn("train", folder / "rows.csv", "-o", folder / "m", *options).stdout


@pytest.mark.parametrize(
    ("name", "options", "labels"),
    [
        ("multilabel-columns.csv", "--label-column 配送 --label-column 支払", ["支払", "配送"]),
        ("multilabel-fasttext-commas.txt", "", ["支払", "配送"]),
        ("multilabel-in-one-cell.tsv", "--label-separator ,", ["支払", "配送"]),
        (
            "headerless-multilabel.tsv",
            "--no-header --text-column 2 --label-column 3 --label-separator ,",
            sorted(["0", "1", "2", "3", "4", "5", "7", "8", "9", "11"]),
        ),
    ],
)
def test_files_train_with_their_right_labels(ceclcnn, name, options, labels, tmp_path):
    ceclcnn("train", FILES / name, "-o", tmp_path / "m", *SVM, *options.split())
    assert Classifier.load(tmp_path / "m").classes_.tolist() == labels
    scores = json.loads(ceclcnn("evaluate", tmp_path / "m", FILES / name, "--json").stdout)
    assert [row["label"] for row in scores["classes"]] == labels


@pytest.mark.parametrize(
    "arguments",
    [
        "multilabel-in-one-cell.tsv",
        "headerless-multilabel.tsv --no-header --text-column 2 --label-column 3",
    ],
)
def test_joined_labels_stop_until_the_user_says_what_they_are(ceclcnn, arguments, tmp_path):
    name, *options = arguments.split()
    command = "train", FILES / name, "-o", tmp_path / "m", *SVM, *options
    error = ceclcnn(*command).output
    assert "--label-separator ','" in error and "--label-separator ''" in error
    assert ceclcnn(*command, "--label-separator", "").exit_code == 0
    assert len(Classifier.load(tmp_path / "m").classes_) == 3


def test_every_way_of_writing_them_gives_the_same_model(ceclcnn, rows, tmp_path):
    rows.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    rows.to_parquet(tmp_path / "a.parquet")
    rows.to_csv(tmp_path / "a.csv", index=False)
    rows.drop(columns="label").to_csv(tmp_path / "b.csv", index=False)
    lines = ["".join(f"__label__{x} " for x in row.label) + row.text for row in rows.itertuples()]
    (tmp_path / "a.txt").write_text("\n".join(sorted(lines)), encoding="utf-8")
    columns = [word for name in rows.columns[:3] for word in ("--label-column", name)]
    printed = [
        json.loads(ceclcnn("train", path, "-o", tmp_path / "m", *SVM, "--json", *options).stdout)
        for path, options in [
            *((p, []) for p in tmp_path.glob("a.*")),
            (tmp_path / "b.csv", columns),
        ]
    ]
    counts = {tuple((row["label"], row["texts"]) for row in each["classes"]) for each in printed}
    assert len(printed) == 5 and len(counts) == 1
    assert min(each["micro_f1"] for each in printed) > 0.9


def test_scores_are_f1_beside_the_baselines(trained_on_cells):
    folder, printed = trained_on_cells
    first, second = printed.splitlines()[:2]
    assert (
        first.startswith("Micro F1 on") and second.startswith("Macro F1") and "baseline" in second
    )
    page = html.fromstring((folder / "r.html").read_text(encoding="utf-8")).text_content()
    assert "Micro F1" in page and "Confusion" not in page


def test_predict_gives_several_labels_or_none(ceclcnn, trained_on_cells):
    options = "--top-k", 2, "--target-precision", 0.8
    result = ceclcnn("predict", trained_on_cells[0] / "m", *options, stdin="あ鮫松\nのあい\n痛の\n")
    answers = pd.read_csv(io.StringIO(result.stdout), na_filter=False)
    assert answers["prediction"].tolist() == ["fish;tree", "", "illness"]
    assert answers["accepted"].all() and answers["prediction_1"][2] == "illness"
    assert answers["confidence_1"][1] < 0.5 < answers["confidence_2"][0]


def test_explain_takes_a_label(ceclcnn, trained_on_cells):
    model = trained_on_cells[0] / "m"
    for label, character in ("fish", "鮫"), ("tree", "松"):
        heading, _, strongest, _ = ceclcnn(
            "explain", model, "鮫、松", "--label", label
        ).stdout.splitlines()
        assert heading.startswith(label) and strongest == f"strongest: {character}"
    assert "no label 'dog'" in ceclcnn("explain", model, "鮫", "--label", "dog").output


def test_audit_finds_a_label_too_many_and_one_too_few(ceclcnn, rows, tmp_path):
    wrong = pd.DataFrame({"text": ["あ鮫の", "鮪の松"], "label": [["fish", "tree"], ["fish"]]})
    pd.concat([wrong, rows]).to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    worst = pd.read_csv(io.StringIO(ceclcnn("audit", tmp_path / "a.jsonl").stdout))[:2]
    assert dict(worst[["id", "prediction"]].to_numpy()) == {"row 1": "fish", "row 2": "fish, tree"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,a,b\n鮫,1,0\n松,0,2", "--label-column a --label-column b", "row 3: 'b' holds '2'"),
        (
            "text,label\n鮫,a;b\n松,b",
            "--label-separator ; --model liu-ensemble",
            "one label a text",
        ),
        ("text,label\n鮫,a;b\n松,b", "--label-separator ; --class-weight balanced", "leave it out"),
        ("text,label\n鮫,\n松,", "--label-separator ;", "at least two classes"),
    ],
)
def test_mistakes_are_named(ceclcnn, content, options, message, tmp_path):
    (tmp_path / "a.csv").write_text(content, encoding="utf-8")
    result = ceclcnn("train", tmp_path / "a.csv", "-o", tmp_path / "m", *options.split())
    assert result.exit_code == 1 and message in result.output
