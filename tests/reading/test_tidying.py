import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.reading.reading import Reading
from ceclcnn.text import normalise, normalised_spans

TEXTS = st.lists(st.text("かハー猫、한aB1 \n゛゜-―", max_size=8), max_size=5)


def read(*texts, drops_spaces=False):
    return Reading(drops_spaces=drops_spaces).read(normalised_spans(texts))[0].strings()


def plainly_read(text):
    def voiced(match):
        joined = unicodedata.normalize("NFC", match[1] + match[2])
        return joined if len(joined) == 1 else match[0]

    text = re.sub("([かハー]) ([\u3099\u309a])", voiced, normalise(text)).strip()
    return re.sub("(?<=[ぁ-ゖァ-ヺー])[-―]+", lambda dashes: "ー" * len(dashes[0]), text)


def test_texts_that_look_the_same_are_read_the_same(cases):
    for case in cases("same-text"):
        assert case["text"] != case["same_as"]
        assert read(case["text"]) == read(case["same_as"]), case["why"]


def test_a_cp932_file_reads_as_its_utf8_twin():
    text = "3〜5日 −1 a‖b 1—2 ¢£¬"
    as_saved = text.replace("—", "―").encode("shift_jis").decode("cp932")
    assert as_saved != text and read(as_saved, "\\100") == read(text, "¥100")


@given(TEXTS)
def test_the_rules_equal_their_regular_expressions(texts):
    assert read(*texts) == list(map(plainly_read, texts))


@given(TEXTS, st.booleans())
def test_a_text_is_read_alike_alone_and_its_characters_can_be_traced(texts, drops_spaces):
    spans = normalised_spans(texts)
    before, (after, kept) = spans.symbols.copy(), Reading(drops_spaces=drops_spaces).read(spans)
    assert after.strings() == [read(text, drops_spaces=drops_spaces)[0] for text in texts]
    assert (spans.symbols == before).all() and kept.sum() == len(after.symbols)
    assert set(map(chr, before[~kept])) <= set(" \n\u3099\u309a")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("三 角　関\n数", "三角関数"),
        ("C P U 使 用 率", "CPU使用率"),
        ("サ - バ -", "サーバー"),
        ("New  York の 冬", "New Yorkの冬"),
        ("할 수 있 다", "할 수 있 다"),
        ("a cat", "a cat"),
    ],
)
def test_spaces_go_only_where_they_part_no_words(text, expected):
    assert read(text, drops_spaces=True) == [expected]
