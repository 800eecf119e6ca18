import sys

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.jmdict import FIELDS, JMdict, kanji_radicals


def test_the_terms_are_distinct_capped_and_the_same_each_time():
    pytest.importorskip("jamdict_data")
    rows = JMdict().rows()
    assert len(rows) == rows["text"].nunique() == rows["id"].nunique() == 8_734
    assert set(rows["label"]) == set(FIELDS)
    assert rows["label"].value_counts().max() == 1_500
    assert rows.set_index("text")["label"]["微分方程式"] == "mathematics"
    assert rows.equals(JMdict().rows())


def test_radicals_are_the_classical_ones():
    pytest.importorskip("jamdict_data")
    radicals = kanji_radicals()
    assert [radicals[kanji] for kanji in "鮫痛披"] == [195, 104, 64]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "jamdict_data", None)
    with pytest.raises(CeclcnnError, match=r"ceclcnn\[pipeline\]"):
        JMdict().rows()
