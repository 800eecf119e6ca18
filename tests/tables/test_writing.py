import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.writing import with_columns, write_csv, write_json_lines


def as_csv(*frames):
    stream = io.BytesIO()
    write_csv(frames, stream)
    return list(csv.reader(io.StringIO(stream.getvalue().decode(), newline=""), strict=True))


def as_json(*frames):
    stream = io.BytesIO()
    write_json_lines(frames, stream)
    return [json.loads(line) for line in stream.getvalue().splitlines()]


def predicted(texts):
    frame = pd.DataFrame({"text": texts}, index=range(2, len(texts) + 2), dtype=str)
    return with_columns(frame, {"confidence": np.full(len(texts), 0.1, np.float32)})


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


@pytest.mark.parametrize("text", ["-1", "+0.5", "-1e-3", "-1,000", "-5%", "a=b", "01", "NA"])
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
    frame = pd.DataFrame(
        [list("abcde")], columns=["prediction", "input_prediction", "x", "x", "x_2"]
    )
    result = with_columns(frame, {"prediction": pd.Series(["new"], index=[9])})
    names = ["input_input_prediction", "input_prediction", "x", "x_3", "x_2", "prediction"]
    assert as_csv(result) == [names, [*"abcde", "new"]]
    assert as_json(result) == [dict(zip(names, [*"abcde", "new"], strict=True))]


def test_a_column_that_comes_too_late_for_the_csv_header_is_an_error():
    first, later = pd.DataFrame({"text": ["猫"]}), pd.DataFrame({"text": ["犬"], "note": ["x"]})
    with pytest.raises(CeclcnnError, match=r"'note' .* JSON Lines"):
        as_csv(first, later)
    assert as_json(first, later)[1] == {"text": "犬", "note": "x"}
