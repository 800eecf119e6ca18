import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ceclcnn.errors import CeclcnnError


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (pa.array([1, None]), ["1", ""]),
        (pa.array([1.0, 2.5]), ["1", "2.5"]),
        (pa.array([12345678901.0, float("nan")]), ["12345678901", ""]),
        (pa.array([b"\xff\x00", None]), ["ff00", ""]),
        (pa.array(["01", "NA"]).dictionary_encode(), ["01", "NA"]),
        (pa.array([[1, 2], None]), ["[1, 2]", ""]),
        (pa.array([datetime.date(2020, 1, 2), None]), ["2020-01-02", ""]),
        (pa.array([None, None]), ["", ""]),
    ],
)
def test_values_become_what_a_person_would_write(tmp_path, whole, values, cells):
    pq.write_table(
        pa.table({"text": ["猫", "犬"], "x": values}), tmp_path / "a.parquet", row_group_size=1
    )
    assert whole(tmp_path / "a.parquet")["x"].to_dict() == dict(enumerate(cells, 1))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"text": [["猫"]]}, "several values"),
        ({"text": [b"\xff"]}, "bytes, not text"),
        ({"body": ["猫"]}, "the columns are 'body'"),
    ],
)
def test_an_unusable_text_column_is_named(tmp_path, whole, table, cause):
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    with pytest.raises(CeclcnnError, match=cause):
        whole(tmp_path / "a.parquet")


def test_an_unused_binary_column_is_no_obstacle_and_nan_is_no_label(tmp_path, labelled):
    table = {"text": ["猫", "犬"], "picture": [b"\xff", b"\x89PNG"], "label": [12345678901.0, 2.0]}
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    assert list(labelled(tmp_path / "a.parquet")["label"]) == ["12345678901", "2"]
    pq.write_table(pa.table(table | {"label": [1.0, float("nan")]}), tmp_path / "a.parquet")
    with pytest.raises(CeclcnnError, match=r"row 2 .* has no label"):
        labelled(tmp_path / "a.parquet")
