import bz2
import csv
import gzip
import io
import json
import lzma
import sys
import zipfile

import pandas as pd
import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.user_file import UserFile

TEXTS = [
    "鮫は軟骨魚類である",
    "一行目\n二行目です",
    '彼は"猫"と言った, 確かに',
    "ｶﾞｽｺﾝﾛの①番を使う",
    "NA",
    "表とソースの能力",
    "東京から大阪まで新幹線で行く",
]
# In the order of a folder's files, which is by class.
ROWS = [
    (f"{text}{n}", label)
    for n, label in enumerate(["01", "1", "NA", "None", "医学"])
    for text in TEXTS
]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])


def delimited(delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("text", "label"), *ROWS])
    return text.getvalue()


def corpus(path):
    return UserFile(path=path).corpus().drop(columns="id")


@pytest.fixture
def expected(saved):
    result = corpus(saved("clean.csv", delimited(",")))
    assert list(result["label"]) == list(FRAME["label"])
    assert result["text"][1] == "一行目\n二行目です0"
    return result


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jis_2004", "gb18030"]
)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", delimited(",")),
        ("a.csv", delimited(";")),
        ("a.tsv", delimited("\t")),
        ("a.txt", delimited("\t")),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True, force_ascii=False)),
    ],
    ids=["csv", "semicolons", "tsv", "unicode text", "jsonl"],
)
def test_each_text_format_and_encoding_gives_the_same_corpus(
    saved, expected, name, content, encoding
):
    pd.testing.assert_frame_equal(corpus(saved(name, content, encoding)), expected)


def test_parquet_xlsx_and_a_folder_give_the_same_corpus(saved, expected, tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    FRAME.to_excel(tmp_path / "a.xlsx", index=False)
    for number, (text, label) in enumerate(ROWS):
        saved(f"folder/{label}/{number:02}.txt", text + "\n")
    for name in ["a.parquet", "a.xlsx", "folder"]:
        pd.testing.assert_frame_equal(corpus(tmp_path / name), expected)


def test_fasttext_gives_the_same_corpus_but_for_line_breaks(saved, expected):
    lines = [f"__label__{label} {text}".replace("\n", " ") for text, label in ROWS]
    expected["text"] = expected["text"].str.replace("\n", " ")
    pd.testing.assert_frame_equal(corpus(saved("a.txt", "\n".join(lines))), expected)


def test_odd_texts_come_back_as_they_were(saved, whole, cases):
    texts = [case["text"] for case in cases("odd-text")]
    table = io.StringIO()
    csv.writer(table).writerows([["text"], *([text] for text in texts)])
    lines = "\n".join(json.dumps({"text": text}) for text in texts)
    assert list(whole(saved("a.csv", table.getvalue()))["text"]) == texts
    assert list(whole(saved("a.jsonl", lines))["text"]) == texts


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('猫, 犬\n\n"鮫\n', ["猫, 犬", "", '"鮫']),
        ("猫\ntext\n犬", ["猫", "text", "犬"]),
        ("text\n猫\n", ["猫"]),
        ("id,text\n1,猫\n", ["猫"]),
        ('{"text": "猫"}\n', ["猫"]),
        ("__label__a 猫\n", ["猫"]),
        ("", []),
    ],
)
def test_a_file_with_no_telling_suffix_is_judged_by_its_first_line(saved, whole, content, texts):
    assert list(whole(saved("new.txt", content))["text"]) == texts


def test_a_possible_header_among_plain_lines_is_asked_about(saved, whole):
    path = saved("new.txt", "猫\nid,text\n1,犬\n")
    with pytest.raises(CeclcnnError, match="row 2 may be a header"):
        whole(path)
    assert len(whole(path, format="lines")) == 3
    assert list(whole(path, format="csv")["text"]) == ["犬"]


def test_a_table_read_as_plain_lines_is_pointed_out(saved, whole, caplog):
    whole(saved("new.txt", "id,body\n1,猫\n"))
    assert "names no column 'text'" in caplog.text


def test_content_outranks_a_wrong_suffix(whole, tmp_path):
    FRAME.to_parquet(tmp_path / "a.csv")
    assert len(whole(tmp_path / "a.csv")) == len(FRAME)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "damaged"),
        ("a.csv.gz", b"\x1f\x8b\x08", {}, "damaged"),
        ("a.parquet", b"PAR1\x15cut short", {}, "damaged"),
        ("a.xlsx", b"PK\3\4cut short", {}, "damaged"),
        ("a.csv", b"", {}, "nothing in it"),
        ("a.csv", b"text", {"format": "doc"}, "'doc' is not a format"),
    ],
)
def test_what_cannot_be_read_is_named(saved, whole, name, content, options, cause):
    with pytest.raises(CeclcnnError, match=f"{name}: .*{cause}"):
        whole(saved(name, content), **options)


@pytest.mark.parametrize("name", ["array.json", "one-table.zip", "fasttext-wide-space.txt"])
def test_the_samples_give_the_plain_files_rows(samples, labelled, name):
    rows, plain = (labelled(samples / each).drop(columns="id") for each in (name, "reviews.csv"))
    assert len(rows) == 20
    pd.testing.assert_frame_equal(rows, plain)


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_compressed_file_is_read_and_a_cut_one_refused(saved, expected, module):
    packed = module.compress(delimited(",").encode("cp932"))
    pd.testing.assert_frame_equal(corpus(saved("a.csv.gz", packed)), expected)
    with pytest.raises(CeclcnnError, match="damaged"):
        corpus(saved("a.csv.gz", packed[:-6]))


def test_bzip2_is_known_at_any_level(saved, whole):
    assert list(whole(saved("a.csv.bz2", bz2.compress("text\n猫".encode(), 1)))["text"]) == ["猫"]


def test_a_zip_holds_one_table(samples, whole, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(samples / "merged-labels.xlsx", "data/a.xlsx")
        archive.writestr("__MACOSX/data/._a.xlsx", "")
    assert len(whole(tmp_path / "a.zip")) == 20
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("b.csv", "text")
    with pytest.raises(CeclcnnError, match=r"2 files, not one: 'data/a.xlsx', 'b.csv'"):
        whole(tmp_path / "a.zip")


@pytest.mark.parametrize("name", ["merged-labels.xlsx", "one-table.zip", "array.json"])
def test_standard_input_takes_any_format(samples, whole, monkeypatch, name):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe((samples / name).read_bytes())))
    assert len(whole("-")) == 20
