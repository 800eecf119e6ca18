import codecs
import csv
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from ceclcnn import Classifier


@pytest.fixture(scope="module")
def model(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "terms.model"
    trained().save(path)
    return path


def test_train_prints_held_out_scores_beside_the_baselines(ceclcnn, terms_csv, tmp_path):
    result = ceclcnn("train", terms_csv, "--output", tmp_path / "new.model", "--epochs", 4)
    line = r"48 held-out texts: ceclcnn-plus ([\d.]+)%, baseline \(ngram-svm\) ([\d.]+)%"
    assert min(map(float, re.search(line, result.stdout).groups())) > 90
    assert "baseline recall" in result.stdout and "illness" in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["new.model"]


def test_predict_keeps_every_row_and_column_and_hands_over_no_formula(ceclcnn, model, tmp_path):
    path = tmp_path / "new.csv"
    path.write_bytes('番号,本文\r\n-1,"鮫\nの"\r\n02,\r\nNA,=1+1松\r\n'.encode("cp932"))
    result = ceclcnn("predict", model, path, "--text-column", "本文", "--top-k", 2)
    header, *rows = csv.reader(io.StringIO(result.stdout))
    assert header == ["番号", "本文", "prediction", "confidence", "prediction_2", "confidence_2"]
    assert [row[:2] for row in rows] == [["-1", "鮫\nの"], ["02", ""], ["NA", "'=1+1松"]]
    assert (rows[0][2], rows[2][2]) == ("fish", "tree")
    assert all(float(row[3]) >= float(row[5]) for row in rows)


def test_predict_reads_plain_lines_from_stdin(ceclcnn, model):
    result = ceclcnn("predict", model, "--jsonl", stdin="鮫\n\n松\n")
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [row["text"] for row in rows] == ["鮫", "", "松"]
    assert (rows[0]["prediction"], rows[2]["prediction"]) == ("fish", "tree")


def test_evaluate(ceclcnn, model, tmp_path):
    path = tmp_path / "test.csv"
    path.write_text("text,label\n鮫,fish\n松,tree\n杉,fish\n痛,illness\n", encoding="utf-8")
    assert "4 texts: 75.0%" in ceclcnn("evaluate", model, path).stdout
    scores = json.loads(ceclcnn("evaluate", model, path, "--json").stdout)
    assert (scores["accuracy"], scores["classes"][0]["recall"]) == (0.75, 0.5)


def test_explain_and_neighbors(ceclcnn, model, tmp_path):
    result = ceclcnn("explain", model, "[red]の鮫\x1b", "--output", tmp_path / "why.html")
    assert result.stdout.splitlines()[1] == "[red]の鮫␛"
    piped = ceclcnn("explain", model, "-", stdin="のの鮫\n").stdout
    assert re.search("strongest: の?鮫\nrunner-up: (tree|illness)", piped)
    assert ceclcnn("explain", model, "鮫", "--output", tmp_path / "why.html").exit_code == 0
    assert 'name="generator" content="ceclcnn"' in (tmp_path / "why.html").read_text("utf-8")
    assert ">鮫</span>" in (tmp_path / "why.html").read_text(encoding="utf-8")
    assert ceclcnn("neighbors", model, "鮫").stdout[3] in "鮪鯖鰯鯛鮭鰹鯉"


SAMPLES = Path(__file__).parents[1] / "cases/files"


@pytest.fixture
def train_svm(ceclcnn):
    def train(file, output, *options):
        result = ceclcnn("train", file, "-o", output, "--model", "ngram-svm", *options)
        assert result.exit_code == 0, result.output
        return result

    return train


def test_a_model_remembers_its_columns_from_workbook_to_workbook(
    train_svm, ceclcnn, terms, tmp_path
):
    texts, labels = terms
    # Each text's mark is in one of the two columns only, so neither suffices.
    halves = [(text, "") if n % 2 else ("", text) for n, text in enumerate(texts)]
    table = pd.DataFrame(halves, columns=["件名", "本文"]).assign(分類=labels)
    file, model, answers = tmp_path / "a.xlsx", tmp_path / "m", tmp_path / "answers.xlsx"
    table.to_excel(file, index=False)
    train_svm(
        file, model, "--text-column", "件名", "--text-column", "本文", "--label-column", "分類"
    )
    assert json.loads(ceclcnn("evaluate", model, file, "--json").stdout)["accuracy"] > 0.95
    for _ in range(2):  # an earlier result may be replaced
        assert (
            ceclcnn("predict", model, file, "-o", answers, "--target-precision", 0.5).exit_code == 0
        )
    written = pd.read_excel(answers, engine="openpyxl")
    assert list(written) == ["件名", "本文", "分類", "prediction", "confidence", "accepted"]
    assert (written["prediction"] == written["分類"]).mean() > 0.95
    assert written["accepted"].dtype == bool
    assert "鮫,fish," in ceclcnn("predict", model, stdin="鮫\n").stdout


def test_a_model_remembers_that_its_file_had_no_header(train_svm, ceclcnn, tmp_path):
    file, model = SAMPLES / "headerless-label-text.txt", tmp_path / "m"
    assert "--no-header" in ceclcnn("train", file, "-o", model).output
    train_svm(file, model, "--no-header", "--text-column", 2, "--label-column", 1)
    assert json.loads(ceclcnn("evaluate", model, file, "--json").stdout)["accuracy"] == 1
    header, *rows = ceclcnn("predict", model, file).stdout.splitlines()
    assert (header, len(rows)) == ("1,2,prediction,confidence", 20)
    new = tmp_path / "new.csv"
    new.write_text("分類,本文\na,猫\n", encoding="utf-8")
    assert "--header" in ceclcnn("predict", model, new).output
    assert ceclcnn("predict", model, new, "--header").stdout.startswith("分類,本文,prediction,")
    assert "its 3 columns" in ceclcnn("predict", model, stdin="1\ta\t猫\n").output


def test_evaluate_finds_a_models_labels_however_they_are_spelled(ceclcnn, terms, tmp_path):
    texts, labels = terms
    labels = [{"fish": "テ\u3099ータ", "tree": "\ufa19木"}.get(label, label) for label in labels]
    Classifier("ngram-svm").fit(texts, labels).save(model := tmp_path / "m")
    table = pd.DataFrame({"text": texts, "label": labels})
    for each in (table, table.replace("テ\u3099ータ", "データ")):
        each.to_csv(file := tmp_path / "a.csv", index=False)
        assert json.loads(ceclcnn("evaluate", model, file, "--json").stdout)["accuracy"] > 0.95


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_results_that_the_user_has_added_to_are_not_replaced(ceclcnn, model, tmp_path, name):
    path = tmp_path / name
    for _ in range(2):
        assert ceclcnn("predict", model, "--top-k", 2, "-o", path, stdin="鮫\n松\n").exit_code == 0
    if name == "a.csv":
        pd.read_csv(path).assign(corrected="tree").to_csv(path, index=False)
    elif name == "a.jsonl":
        path.write_bytes(path.read_bytes()[:-2] + b',"corrected":"tree"}\n')
    else:
        book = openpyxl.load_workbook(path)
        book.create_sheet("notes")
        book.save(path)
    before = path.read_bytes()
    assert "not an earlier output" in ceclcnn("predict", model, "-o", path, stdin="鮫\n").output
    assert path.read_bytes() == before


def test_plus_and_minus_are_predicted_as_written(train_svm, ceclcnn, tmp_path):
    file, model = SAMPLES / "plus-minus-labels.csv", tmp_path / "m"
    train_svm(file, model)
    ceclcnn("predict", model, file, "-o", tmp_path / "answers.csv")
    assert (tmp_path / "answers.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert set(pd.read_csv(tmp_path / "answers.csv")["prediction"]) == {"+", "-"}


def test_merged_groups_score_as_the_unmerged_do(train_svm, tmp_path):
    merged, control = (
        json.loads(train_svm(SAMPLES / name, tmp_path / "m", "--json").stdout)["accuracy"]
        for name in ("merged-group.xlsx", "merged-group-control.xlsx")
    )
    assert merged == control < 0.9


def test_audit_writes_by_suffix(ceclcnn, terms_csv, tmp_path):
    file = tmp_path / "a.csv"
    file.write_bytes(terms_csv.read_bytes() + "鮫鮪の,tree\n".encode())
    for _ in range(2):
        assert ceclcnn("audit", file, "--folds", 2, "-o", tmp_path / "a.parquet").exit_code == 0
    assert "row 242" in list(pd.read_parquet(tmp_path / "a.parquet")["id"])


@pytest.mark.parametrize(
    "arguments",
    [
        "train FILE -o OWN",
        "train FILE -o NEW --report OWN",
        "evaluate MODEL FILE --report OWN",
        "predict MODEL FILE -o OWN",
        "predict MODEL FOLDER -o OWN",
        "audit FILE -o OWN",
        "explain MODEL 鮫 -o OWN",
        "wsd train FILE -o OWN",
    ],
)
@pytest.mark.parametrize("name", ["other.csv", "1.txt", "spiece.model", "index.html"])
def test_no_output_replaces_a_users_own_file(ceclcnn, arguments, name, model, terms_csv, tmp_path):
    own = tmp_path / "x" / name
    own.parent.mkdir()
    shutil.copy(terms_csv, own)
    paths = {
        "FILE": terms_csv,
        "FOLDER": tmp_path,
        "MODEL": model,
        "OWN": own,
        "NEW": tmp_path / "m",
    }
    result = ceclcnn(*(paths.get(word, word) for word in arguments.split()))
    assert result.exit_code == 1 and "not an earlier output" in result.output
    assert own.read_bytes() == terms_csv.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("train FILE -o OLD", "body,label\n鮫,a\n松,b", "'body', 'label'"),
        ("train FILE -o OLD", "text,label\n鮫,a\n松,", "row 3"),
        ("train FILE -o OLD", "text,label\n鮫,a\n松,a", "at least two classes"),
        ("train FILE -o OLD --wt-ratio 2", "", "wt_ratio is 2.0"),
        ("train FILE -o OLD --class-weight x", "", "is 'x': input should be 'balanced'\n"),
        ("train FILE -o OLD --header --no-header", "", "not both"),
        ("train FILE -o OLD --font FILE", "text,label\n鮫,a\n松,b", "as a font"),
        ("train FILE -o FILE", "text,label\n鮫,a\n松,b", "one of the input files"),
        ("evaluate OLD FILE", "text,label\n鮫,fish\n松,bird", "in.csv: row 3 has the label 'bird'"),
        ("predict FILE FILE -o NEW", "text\n鮫", "not a ceclcnn model"),
        ("predict MODEL FILE -o NEW", "a,b\n鮫,松", "'a', 'b'"),
        ("predict MODEL FILE -o OLD", "text\n鮫", "not an earlier output"),
        ("train FILE -o .", "text,label\n鮫,a\n松,b", "Is a directory"),
        ("predict OLD FILE -o out.xls", "text\n鮫", "not .xls"),
        ("predict OLD absent.csv", "", "absent.csv: No such file"),
        ("explain OLD 鮫 -o OLD", "", "one of the input files"),
    ],
)
def test_a_failed_run_names_its_cause_and_damages_nothing(
    ceclcnn, arguments, content, message, model, tmp_path
):
    paths = {"FILE": tmp_path / "in.csv", "OLD": tmp_path / "old.model", "MODEL": model}
    paths["NEW"] = tmp_path / "new.xlsx"
    paths["FILE"].write_text(content, encoding="utf-8")
    shutil.copy(model, paths["OLD"])
    result = ceclcnn(*(paths.get(word, word) for word in arguments.split()))
    assert result.exit_code == 1 and message in result.output
    assert paths["OLD"].read_bytes() == model.read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "old.model"]


def test_help_and_the_data_stages_import_nothing_heavy():
    def imported(modules):
        code = f"import sys, {modules}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

    assert not imported("ceclcnn.cli") & {"torch", "numpy", "pandas", "pydantic"}
    assert not imported("stages.ingest, stages.atlas") & {"torch", "sklearn"}
