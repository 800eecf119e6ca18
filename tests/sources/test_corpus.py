import pandas as pd
import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_CLASSES
from ceclcnn.sources.corpus import build_corpus


def corpus(seed=0, **columns):
    rows = pd.DataFrame(columns)
    return build_corpus(rows.assign(id=rows.index), seed=seed)


def test_a_text_given_in_two_splits_stays_in_the_later_even_if_spelt_differently():
    table = corpus(
        text=["ｶﾞｽ ", "ガス", "水", "火"], label=[*"aaab"], split=["train", "test"] + ["train"] * 2
    )
    assert table.loc[table["text"].str.contains("ガス"), "split"].tolist() == ["test"]


def test_a_class_that_is_one_stock_answer_keeps_its_training_rows():
    table = corpus(text=[*"無無水"], label=[*"aab"], split=["train", "test", "train"])
    assert table["split"].tolist() == ["train", "test", "train"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text": ["猫", "犬"], "label": ["a", "a"]}, "at least two classes"),
        (
            {"text": [*"猫犬"], "label": [*"ab"], "split": ["train", "val"], "group": "g"},
            "group 'g'",
        ),
        ({"text": [*"猫犬"], "label": [*"ab"], "split": "val"}, "no row is in the train split"),
        ({"text": ["", " "], "label": ["a", "b"]}, "no rows with text"),
        ({"text": ["猫", "犬"], "label": ["a", "b"], "split": ["train", "test"]}, "'b', which no"),
        ({"text": "猫", "label": list(map(str, range(MAX_CLASSES + 1)))}, "the limit is 2,000"),
    ],
)
def test_a_corpus_that_cannot_be_learnt_is_refused(columns, message):
    with pytest.raises(CeclcnnError, match=message):
        corpus(**columns)
