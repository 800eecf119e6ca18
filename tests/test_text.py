import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn import text as module
from ceclcnn.errors import CeclcnnError
from ceclcnn.text import clusters, normalise, normalised_spans

TRICKY = st.text(
    "か\u3099ｶﾞㄱㅏ\u1100\u1161\u11a8e\u0301\u0323㍿\u200b\ufe0f\r\n葛\U000e0100", max_size=20
)


@given(TRICKY | st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(TRICKY | st.text(max_size=20))
def test_clusters_normalise_on_their_own(text):
    parts = clusters(text)
    assert "".join(parts) == text
    assert "".join(map(normalise, parts)) == normalise(text)


@given(st.lists(TRICKY | st.text("Ａ，か가ﾊ…\0\ud800\u212b\U0001d400\n") | st.text(), max_size=6))
def test_many_texts_are_normalised_as_each_is_alone(texts):
    assert normalised_spans(texts).strings() == list(map(normalise, texts))


@pytest.mark.parametrize("shift", range(7))
def test_a_long_text_is_not_cut_inside_a_character(shift):
    text = "あ" * shift + "ｶﾞ\u1100\u1161\u11a8e\u0301" * 400
    assert normalise(text) == unicodedata.normalize("NFKC", text)


def test_a_lone_surrogate_becomes_the_replacement_character():
    assert normalise("猫\ud800") == "猫\ufffd"


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(module, "MAX_TEXT_CHARACTERS", 10)
    with pytest.raises(CeclcnnError, match="11 characters and the limit is 10"):
        normalised_spans(["", "あ" * 11])
