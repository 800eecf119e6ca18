import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError


@given(st.lists(st.text(), max_size=5), st.booleans())
def test_json_texts_come_back(tmp_path_factory, whole, texts, escaped):
    path = tmp_path_factory.getbasetemp() / "texts.jsonl"
    lines = [json.dumps({"text": text}, ensure_ascii=escaped) for text in texts]
    path.write_bytes("\n".join(lines).encode())
    assert list(whole(path)["text"]) == texts


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("1", "1"),
        ("1.10", "1.10"),
        ("12345678901234567890", "12345678901234567890"),
        ("true", "true"),
        ("null", ""),
        ('[1, "猫"]', '[1, "猫"]'),
        ('"\\ud83d猫"', "\ufffd猫"),
        (r'"\uD83D\uDE00\ude00\\ud83d"', "😀\ufffd\\ud83d"),
    ],
)
def test_json_values_stay_as_written(saved, whole, value, cell):
    assert list(whole(saved("a.jsonl", f'{{"text": "猫", "x": {value}}}\n' * 2))["x"]) == [cell] * 2


def test_keys_may_come_in_any_order_case_and_number(saved, whole):
    content = '{"id": 1, "Text": "猫"}\n\n{"text": "犬", "id": 2, "note": "x"}\n{"TEXT": "鮫"}\n'
    frame = whole(saved("a.jsonl", content))
    assert list(frame.columns) == ["id", "Text", "note"]
    assert frame.to_numpy().tolist() == [["1", "猫", ""], ["2", "犬", "x"], ["", "鮫", ""]]
    assert list(frame.index) == [1, 3, 4]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "犬"', "is not JSON"),
        ('{"text": "犬"} {"text": "鮫"}', "Extra data"),
        ('[{"text": "犬"}]', "is not a JSON object"),
        ('"犬"', "is not a JSON object"),
        ("{}", "empty"),
        ('{"body": "犬"}', "no column 'text'; the columns are 'body'"),
        ('{"text": ["犬"]}', "several values"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_json_line_is_named(saved, whole, line, cause):
    with pytest.raises(CeclcnnError, match=f"a.jsonl: row 2.*{cause}"):
        whole(saved("a.jsonl", '{"text": "猫"}\n' + line))


def test_a_fasttext_label_may_stand_first_or_last(saved, whole):
    frame = whole(saved("a.txt", "__label__01\t猫 だ\n犬 __label__NA\n鮫\n"))
    assert frame.to_numpy().tolist() == [["01", "猫 だ"], ["NA", "犬"], ["", "鮫"]]


def test_several_fasttext_labels_are_a_list(saved, whole):
    frame = whole(saved("a.txt", "__label__a __label__b 猫\n__label__a,b,__label__c 犬\n"))
    assert list(map(json.loads, frame["label"])) == [["a", "b"], ["a,b", "c"]]


def test_an_array_numbers_its_objects_and_names_a_bad_line(saved, whole):
    content = '\n[\n {"text": "猫"},\n {"text": "犬"}\n]'
    assert whole(saved("a.json", content))["text"].to_dict() == {1: "猫", 2: "犬"}
    with pytest.raises(CeclcnnError, match="row 4 is not JSON"):
        whole(saved("a.json", content.replace('"犬"', "犬")))


def test_nan_is_no_label(saved, labelled):
    with pytest.raises(CeclcnnError, match=r"row 1 .* has no label"):
        labelled(saved("a.jsonl", '{"text": "猫", "label": NaN}'))
