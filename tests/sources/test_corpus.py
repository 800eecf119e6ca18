import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_CLASSES
from ceclcnn.sources.corpus import build_corpus


def corpus(seed=0, **columns):
    rows = pd.DataFrame(columns)
    return build_corpus(rows.assign(id=rows.index), seed=seed)


def test_each_class_is_split_70_10_20_by_the_seed():
    columns = {"text": [f"文{i}" for i in range(1100)], "label": ["a"] * 1000 + ["b"] * 100}
    table = corpus(**columns)
    assert pd.crosstab(table["label"], table["split"]).to_dict("index") == {
        "a": {"train": 700, "val": 100, "test": 200},
        "b": {"train": 70, "val": 10, "test": 20},
    }
    assert table.equals(corpus(**columns))
    assert not table.equals(corpus(seed=1, **columns))


@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from("abc"), st.integers(-9, 9))))
def test_equal_texts_and_groups_stay_together_and_every_class_is_trained(rows):
    texts, labels, groups = zip((0, "a", 0), (1, "b", 0), *rows, strict=True)
    groups = [str(group) if group > 0 else "" for group in groups]
    table = corpus(text=list(map(str, texts)), label=labels, group=groups).assign(group=groups)
    assert (table.groupby("text")["split"].nunique() == 1).all()
    assert (table[table["group"] != ""].groupby("group")["split"].nunique() == 1).all()
    assert set(table.loc[table["split"] == "train", "label"]) == set(labels)


def test_a_text_given_in_two_splits_stays_in_the_later_even_if_spelt_differently():
    table = corpus(
        text=["ｶﾞｽ", "ガス", "水", "火"], label=[*"aaab"], split=["train", "test"] + ["train"] * 2
    )
    assert table.loc[table["text"] == "ガス", "split"].tolist() == ["test"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text": ["猫", "犬"], "label": ["a", "a"]}, "at least two classes"),
        (
            {"text": [*"猫犬"], "label": [*"ab"], "split": ["train", "val"], "group": "g"},
            "group 'g'",
        ),
        ({"text": ["", " "], "label": ["a", "b"]}, "no rows with text"),
        ({"text": ["猫", "犬"], "label": ["a", "b"], "split": ["train", "test"]}, "'b', which no"),
        ({"text": "猫", "label": list(map(str, range(MAX_CLASSES + 1)))}, "the limit is 2,000"),
    ],
)
def test_a_corpus_that_cannot_be_learnt_is_refused(columns, message):
    with pytest.raises(CeclcnnError, match=message):
        corpus(**columns)


@pytest.mark.parametrize("seed", range(8))
def test_a_text_that_makes_up_most_of_a_class_is_not_held_out(seed):
    texts = ["特になし"] * 300 + [f"文{i}" for i in range(700)]
    table = corpus(seed, text=texts, label=["a"] * 500 + ["b"] * 500)
    assert table["split"].value_counts().to_dict() == {"train": 700, "val": 100, "test": 200}


def test_small_classes_keep_most_of_their_rows_for_training():
    table = corpus(text=[f"文{i}" for i in range(10)], label=[*"aabbbccccc"])
    assert table.query("split == 'train'")["label"].tolist() == [*"aabbccc"]
