import codecs
import csv
import datetime
import io
import json
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError
from ceclcnn.table_options import TextOptions
from ceclcnn.tables import cells, writing
from ceclcnn.tables.batches import read_texts
from ceclcnn.tables.writing import with_columns, write_csv, write_results, write_table


def as_csv(*frames):
    stream = io.BytesIO()
    write_csv(frames, stream)
    return list(csv.reader(io.StringIO(stream.getvalue().decode(), newline=""), strict=True))


def as_json(*frames):
    with TemporaryDirectory() as folder:
        write_table(frames, Path(folder, "a.jsonl"))
        write_table(frames, Path(folder, "a.json"))
        rows = [json.loads(line) for line in Path(folder, "a.jsonl").read_bytes().splitlines()]
        assert json.loads(Path(folder, "a.json").read_bytes()) == rows
    return rows


def answered(source, output, answer=None):
    def length(texts):
        return {"length": np.array([len(text) for text in texts], np.int64)}

    write_results(read_texts(source, TextOptions()), answer or length, output, jsonl=False)
    return output


def predicted(texts):
    return {"text": texts, "confidence": np.full(len(texts), 0.1, np.float32)}


@given(st.lists(st.text(), max_size=4), st.lists(st.text('猫=-1 ",\r\n\\'), max_size=4))
def test_every_row_of_every_batch_comes_back(first, second):
    texts, frames = first + second, (predicted(first), predicted(second))
    assert as_json(*frames) == [{"text": text, "confidence": 0.1} for text in texts]
    header, *rows = as_csv(*frames)
    assert header == ["text", "confidence"]
    for (cell, confidence), text in zip(rows, texts, strict=True):
        assert cell in (text, f"'{text}") and confidence == "0.1"
        assert not cell.lstrip(" \r\n").startswith("=")


@pytest.mark.parametrize(
    "text", ["=1+1猫", "+A1", "-1+1", "@SUM(A1)", "\tx", "\rx", " =1", "\u3000＝1", "-1\n=2"]
)
def test_a_formula_is_defused_in_cells_and_header(text):
    assert as_csv(pd.DataFrame({text: [text]})) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize(
    "text", ["-1", "+0.5", "-1e-3", "-1,000", "-5%", "+", "-", "++", "+/-", "a=b", "01", "NA"]
)
def test_numbers_and_ordinary_text_stay_as_they_are(text):
    assert as_csv(predicted([text]))[1][0] == text


def test_a_spreadsheet_that_splits_at_semicolons_finds_no_formula():
    stream = io.BytesIO()
    write_csv([pd.DataFrame({"text": ["a;=1"]})], stream)
    assert stream.getvalue() == b'text\n"a;=1"\n'


def test_numbers_that_json_lacks_become_null():
    frame = pd.DataFrame({"x": [np.nan, np.inf, -0.5], "n": [1, 2, 3]})
    assert as_json(frame) == [{"x": None, "n": 1}, {"x": None, "n": 2}, {"x": -0.5, "n": 3}]


def test_clashing_names_lose_nothing():
    given = ["prediction", "input_prediction", "x", "x", "x_2"]
    rows = cells.Table(given, [[cell] for cell in "abcde"], [2])
    result = with_columns(rows, {"prediction": ["new"]})
    names = ["input_input_prediction", "input_prediction", "x", "x_3", "x_2", "prediction"]
    assert as_csv(result) == [names, [*"abcde", "new"]]
    assert as_json(result) == [dict(zip(names, [*"abcde", "new"], strict=True))]


def test_a_column_that_comes_too_late_for_the_csv_header_is_an_error():
    first, later = pd.DataFrame({"text": ["猫"]}), pd.DataFrame({"text": ["犬"], "note": ["x"]})
    with pytest.raises(CeclcnnError, match=r"'note'.* JSON Lines"):
        as_csv(first, later)
    assert as_json(first, later)[1] == {"text": "犬", "note": "x"}


def test_a_csv_file_is_marked_as_utf8_and_standard_output_is_not(saved, tmp_path, capsysbinary):
    source = saved("a.txt", "猫\n")
    answered(source, None)
    assert capsysbinary.readouterr().out == "text,length\n猫,1\n".encode()
    for name, expected in [("b.CSV", "text,length\n猫,1\n"), ("b.tsv", "text\tlength\n猫\t1\n")]:
        assert answered(source, tmp_path / name).read_bytes() == codecs.BOM_UTF8 + expected.encode()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
@pytest.mark.parametrize("texts", [[], ["猫", "", '01\n"犬"', "NA", "鮫"]])
def test_each_format_reads_back(saved, whole, tmp_path, monkeypatch, suffix, texts):
    monkeypatch.setattr(cells, "BATCH_ROWS", 2)
    source = saved("a.json", json.dumps([{"text": text} for text in texts]))
    frame = whole(answered(source, tmp_path / f"b.{suffix}"), ["text", "length"])
    assert frame.to_numpy().tolist() == [[text, str(len(text))] for text in texts]


TYPED = pa.table(
    {
        "text": ["猫", None],
        "id": pa.array([2**60 + 1, None]),
        "small": pa.array([1, 2], pa.int8()),
        "share": pa.array([0.1, None], pa.float32()),
        "seen": [True, None],
        "day": [datetime.date(2024, 4, 1), None],
        "time": pa.array([0, None], pa.timestamp("ms", "Asia/Tokyo")),
        "price": [Decimal("1.10"), None],
        "kind": pa.array(["a", "b"]).dictionary_encode(),
        "tags": [["a"], None],
        "place": [{"x": 1.5}, None],
        "picture": [b"\xff", None],
    }
)


@pytest.fixture
def typed(tmp_path, monkeypatch):
    monkeypatch.setattr("ceclcnn.tables.parquet.BATCH_ROWS", 1)
    pq.write_table(TYPED, tmp_path / "a.parquet")
    return tmp_path / "a.parquet"


def test_parquet_keeps_its_types_and_streams(typed, tmp_path):
    written = pq.ParquetFile(answered(typed, tmp_path / "b.parquet"))
    assert written.num_row_groups == 2
    assert written.read().drop_columns("length").schema == pq.read_schema(typed)
    assert written.read().drop_columns("length").to_pylist() == TYPED.to_pylist()


def test_json_keeps_the_types_that_it_has(typed, saved, tmp_path):
    first, second = json.loads(answered(typed, tmp_path / "b.json").read_bytes())
    day, time = "2024-04-01", "1970-01-01 09:00:00.000+0900"
    expected = ["猫", 2**60 + 1, 1, 0.1, True, day, time, 1.1, "a", ["a"], {"x": 1.5}, "/w==", 1]
    assert list(first.values()) == expected
    assert {name for name, value in second.items() if value is not None} == {
        "small",
        "kind",
        "length",
    }
    line = '{"text":"猫","id":"01","n":1.10,"big":123456789012345678901,"x":null,"y":[0.5,true]'
    source = saved("a.jsonl", line + "}")
    assert answered(source, tmp_path / "b.jsonl").read_bytes().decode() == line + ',"length":1}\n'


def test_a_workbook_keeps_numbers_and_dates_and_rounds_no_id(typed, tmp_path):
    _, row, _ = openpyxl.load_workbook(answered(typed, tmp_path / "b.xlsx")).active.values
    assert row[:6] == ("猫", str(2**60 + 1), 1, 0.1, True, datetime.datetime(2024, 4, 1))


def test_text_stays_text_in_a_workbook(whole, tmp_path):
    texts = ["=1+1", "{=A1}", "+", "01", "#N/A", "http://a.example", "<r><t>x</t></r>", "_x0041_"]
    texts += ["一\r\n二\x1b", " 猫 "]
    write_table([pd.DataFrame({"=text": texts})], tmp_path / "a.xlsx")
    assert list(whole(tmp_path / "a.xlsx", ["=text"])["=text"]) == texts
    (column,) = openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns
    assert {(cell.data_type, cell.hyperlink) for cell in column} == {("s", None)}


def test_too_many_rows_for_a_sheet_are_refused_before_any_work(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "BATCH_ROWS", 2)
    monkeypatch.setattr(writing, "MAX_SHEET_ROWS", 6)
    answered(saved("a.txt", "猫\n" * 5), tmp_path / "b.xlsx")
    with pytest.raises(CeclcnnError, match="a sheet holds only 6 rows"):
        answered(saved("a.txt", "猫\n" * 6), tmp_path / "c.xlsx", lambda _: pytest.fail("work"))


@pytest.mark.parametrize(
    ("name", "cause"), [("b.xlsx", "row 3 is past .* 32,767 characters"), ("b.xls", "not .xls")]
)
def test_what_a_format_cannot_hold_is_refused_and_leaves_no_file(saved, tmp_path, name, cause):
    with pytest.raises(CeclcnnError, match=cause):
        answered(saved("a.txt", "猫\n" + "長" * 40_000), tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_cells_pass_from_workbook_to_workbook_unchanged(tmp_path):
    values = [1, True, False, 12.5, 123456789012345, "#N/A", datetime.time(9, 30)]
    values += [datetime.timedelta(hours=36), datetime.datetime(2024, 4, 1, 9, 30)]
    book = openpyxl.Workbook()
    book.active.append(["text", *"abcdefgh"])
    book.active.append(values)
    book.active["A2"].number_format, book.active["D2"].number_format = "00", "0.00"
    book.save(source := tmp_path / "a.xlsx")
    _, row = openpyxl.load_workbook(answered(source, tmp_path / "b.xlsx"), data_only=True).active
    assert [cell.value for cell in row] == [*values, len("01")]
    assert "".join(cell.data_type for cell in row) == "nbbnnedddn"
    assert (row[0].number_format, row[3].number_format) == ("00", "0.00")
    assert "\n01,TRUE,FALSE,12.50," in answered(source, tmp_path / "b.csv").read_text("utf-8")
    (record,) = json.loads(answered(source, tmp_path / "b.json").read_bytes())
    assert (record["text"], record["c"], record["e"]) == ("01", "12.50", "#N/A")


def test_long_decimals_keep_their_digits(saved, tmp_path):
    long = "0.12345678901234567890"
    line = f'{{"text":"猫","x":{long},"y":[1.10,{{"z":{long}}},1E+999],"w":1E+999'
    source = saved("a.jsonl", line + "}")
    written = answered(source, tmp_path / "b.jsonl").read_text("utf-8")
    assert written.lower().startswith(line.lower())
    _, row = openpyxl.load_workbook(answered(source, tmp_path / "b.xlsx")).active.values
    assert (row[1], row[3]) == (long, "1E+999")


@pytest.mark.filterwarnings("error")
def test_floats_of_any_size_and_depth_make_valid_json(tmp_path):
    table = {"text": ["猫"], "list": [[np.nan, 0.5]], "struct": [{"x": -np.inf}]}
    table |= {"half": np.float16([0.5]), "lost": np.float16([np.nan])}
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    written = answered(tmp_path / "a.parquet", tmp_path / "b.jsonl").read_bytes()
    record = json.loads(written, parse_constant=pytest.fail)
    assert list(record.values()) == ["猫", [None, 0.5], {"x": None}, 0.5, None, 1]


@given(
    st.lists(
        st.recursive(
            st.none() | st.booleans() | st.integers() | st.text(),
            lambda part: st.lists(part, max_size=3) | st.dictionaries(st.text(), part, max_size=3),
            max_leaves=6,
        ),
        max_size=2,
    )
)
def test_nested_values_are_written_as_the_standard_library_would(value):
    assert cells.strings([value]) == [json.dumps(value, ensure_ascii=False)]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_value_of_any_depth_is_written_or_refused_plainly(saved, tmp_path, suffix):
    for depth in range(900, 1000, 3):
        nested = "[" * depth + "]" * depth
        source = saved("a.jsonl", f'{{"text": "猫", "x": {nested}}}')
        try:
            assert nested in answered(source, tmp_path / f"b.{suffix}").read_text("utf-8")
        except CeclcnnError as error:
            assert "deep" in str(error)
