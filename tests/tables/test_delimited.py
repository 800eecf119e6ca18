import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError

BOTH = ["text", "label"]
CELLS = st.text('猫a ,;\t"\r\n', max_size=6)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("delimited")


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=5), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_writes_comes_back(scratch, whole, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([BOTH, *rows])
    path = scratch / "a.csv"
    path.write_bytes(text.getvalue().encode())
    try:
        frame = whole(path, BOTH)
    except CeclcnnError as error:
        assert delimiter == "\t" and "tsv-quoted" in str(error)
        frame = whole(path, BOTH, format="tsv-quoted")
    assert frame.to_numpy().tolist() == rows
    assert list(frame.index) == list(range(2, len(rows) + 2))


@given(
    st.text('猫,\t"\r\n\0 ', max_size=30),
    st.sampled_from(["text,label\n", "text\tlabel\n", "text\n", ""]),
)
def test_any_text_is_read_or_refused_plainly(scratch, whole, body, header):
    path = scratch / "a.tsv"
    path.write_bytes((header + body).encode())
    try:
        assert "text" in whole(path)
    except CeclcnnError as error:
        assert str(error).startswith(str(path)) and "locked" not in str(error)


@pytest.mark.parametrize(
    "content",
    [
        "text,label\r猫,a\r犬,b",
        "sep=;\ntext;label\n猫;a\n犬;b\n",
        "調査結果,,\n\n ＴＥＸＴ ,Label,\n猫,a,\n犬,b\n",
        'text, label\n猫, "a"\n犬, b\n',
        "text,label\n猫,a,,\n\n犬,b\n\x1a",
    ],
)
def test_ordinary_savings_give_the_same_cells(saved, whole, content):
    frame = whole(saved("a.csv", content), BOTH)
    assert frame.iloc[:, :2].to_numpy().tolist() == [["猫", "a"], ["犬", "b"]]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(saved, whole):
    frame = whole(saved("a.csv", 'title\n\ntext,label\n"一\n二",a\n\n,\n犬,b\n'))
    assert frame["text"].to_dict() == {4: "一\n二", 6: "", 7: "犬"}


def test_a_blank_line_is_an_empty_text_when_there_is_one_column(saved, whole):
    assert list(whole(saved("a.csv", "text\n猫\n\n犬\n"))["text"]) == ["猫", "", "犬"]


@pytest.mark.parametrize("between", [0, 3, 50])
def test_lone_quotes_in_unquoted_tsv_are_text(saved, whole, between):
    texts = ['"猫', *["犬"] * between, '"鮫"と言った', '5"の釘', '"']
    content = "text\tlabel\n" + "".join(f"{text}\ta\n" for text in texts)
    assert list(whole(saved("a.tsv", content))["text"]) == texts


def test_tsv_that_reads_two_ways_is_asked_about(saved, whole):
    path = saved("a.tsv", 'text\tlabel\n"猫\ta\n犬"\tb\n')
    with pytest.raises(CeclcnnError, match=r"row 2 .* one row or several"):
        whole(path)
    assert list(whole(path, format="tsv-unquoted")["text"]) == ['"猫', '犬"']
    assert list(whole(path, format="tsv-quoted")["text"]) == ["猫\ta\n犬"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label\n猫,a\n犬,鮫,b\n", r"row 3 has 3 cell\(s\) and the table has 2"),
        ("text,label\n一行目\n二行目,b\n", r"row 2 has 1 cell"),
        ('text,label\n猫,a\n"犬,b\n鮫,c\n', "row 3 opens a quote"),
        (
            "題\n本文;分類\n猫;a\n",
            "there is no column 'text', 'label'; the columns are '本文', '分類'",
        ),
        ("text,label,label\n猫,a,b\n", "2 columns are named 'label'"),
    ],
)
def test_errors_name_file_row_and_cause(saved, whole, content, cause):
    with pytest.raises(CeclcnnError, match=f"a.csv: {cause}"):
        whole(saved("a.csv", content), BOTH)


@pytest.mark.parametrize("first", ["sep=;", '"sep=;"', "SEP=;,,"])
def test_a_stated_delimiter_is_obeyed(saved, whole, first):
    frame = whole(saved("a.csv", f"{first}\r\ntext\r\n猫,犬\r\n", "utf-8-sig"))
    assert frame["text"].to_dict() == {2: "猫,犬"}


@pytest.mark.parametrize(
    ("name", "text", "label", "first"),
    [
        ("headerless-label-text.txt", "2", "1", "0"),
        ("headerless-text-label.txt", "1", "2", "0"),
        ("headerless-multilabel.tsv", "2", "3", "3"),
    ],
)
def test_a_file_with_no_header_is_read_by_numbers(samples, labelled, name, text, label, first):
    columns = {"text_column": [text], "label_column": [label], "label_separator": ""}
    rows = labelled(samples / name, no_header=True, **columns)
    assert len(rows) == 20
    assert rows.iloc[0].tolist() == ["row 1", "荷物がまだ届きません", first]
    for options in ({}, columns):
        with pytest.raises(CeclcnnError, match=r"'荷物がまだ届きません'.*--no-header"):
            labelled(samples / name, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", '"猫,a,b\t1\n犬,c,d\t2\n'),
        ("a.csv", '"""猫,a,b",1\n"犬,c,d",2\n'),
        ("a.csv", '"""猫,a,b";1\n犬,c,d;2\n'),
    ],
)
def test_with_no_header_the_delimiter_is_the_regular_one(saved, whole, name, content):
    frame = whole(saved(name, content), ["1"], no_header=True)
    assert frame.to_numpy().tolist() == [['"猫,a,b', "1"], ["犬,c,d", "2"]]
