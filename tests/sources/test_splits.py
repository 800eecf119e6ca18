import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceclcnn.sources.corpus import build_corpus
from ceclcnn.sources.splits import draw_folds
from ceclcnn.twins import twin_keys

ROWS = st.lists(st.tuples(st.integers(0, 30), st.sampled_from("abc"), st.integers(-9, 9)))


def sentences(count, first=0):
    return [f"文{chr(0x5000 + number)}" for number in range(first, first + count)]


def corpus(seed=0, **columns):
    rows = pd.DataFrame(columns)
    return build_corpus(rows.assign(id=rows.index), seed=seed)


def drawn_corpus(rows, *, grouped):
    numbers, labels, groups = zip((0, "a", 0), (1, "b", 0), *rows, strict=True)
    texts = [sentences(1, number)[0] + " !1"[: row % 4] for row, number in enumerate(numbers)]
    groups = [str(group) if group > 0 and grouped else "" for group in groups]
    return corpus(text=texts, label=labels, group=groups).assign(number=numbers, group=groups)


def sizes(table):
    return [(table["split"] == split).sum() for split in ("train", "val", "test")]


def test_twins_differ_only_in_spaces_punctuation_digits_or_case():
    assert len(set(twin_keys(["Aの猫", "a の 猫\n", "「aの猫」(12)!", "a-の猫~"]))) == 1
    different = ["猫", "猫🍣", "一猫", "ルビ", "ルビー", "110", "119", "!", "?", ""]
    assert len(set(twin_keys(different))) == len(different)
    assert twin_keys(["猫"]).tolist() == [4140028929945838904]  # saved models hold these


def test_each_class_is_split_70_10_20_by_the_seed():
    columns = {"text": sentences(1100), "label": ["a"] * 1000 + ["b"] * 100}
    table = corpus(**columns)
    assert [sizes(rows) for _, rows in table.groupby("label")] == [[700, 100, 200], [70, 10, 20]]
    assert table.equals(corpus(**columns))
    assert 0.4 < (table["split"] == corpus(seed=1, **columns)["split"]).mean() < 0.7


@settings(max_examples=40)
@given(ROWS, st.booleans())
def test_twins_or_groups_stay_together_and_every_class_is_trained(rows, grouped):
    table = drawn_corpus(rows, grouped=grouped)
    table["fold"] = draw_folds(table, 3, seed=0)
    for column in "split", "fold":
        assert (table[table["group"] == ""].groupby("number")[column].nunique() == 1).all()
        assert (table[table["group"] != ""].groupby("group")[column].nunique() == 1).all()
    assert set(table.loc[table["split"] == "train", "label"]) == set(table["label"])
    for fold in range(3):
        assert set(table.loc[table["fold"] != fold, "label"]) == set(table["label"])


@settings(max_examples=25)
@given(ROWS, st.randoms(use_true_random=False))
def test_the_order_of_the_rows_does_not_matter(rows, rng):
    table = drawn_corpus(rows, grouped=True)
    order = rng.sample(range(len(table)), len(table))
    shuffled = corpus(**table.loc[order, ["text", "label", "group"]].to_dict("list"))
    assert shuffled["split"].tolist() == table["split"][order].tolist()


def test_two_groups_with_a_copy_of_one_text_stay_together():
    groups = [str(row // 5) for row in range(200)]
    texts = sentences(200)
    texts[5::10] = texts[::10]
    table = corpus(text=texts, label=[*"ab"] * 100, group=groups)
    assert (table.groupby("text")["split"].nunique() == 1).all() and sizes(table) == [140, 20, 40]


@pytest.mark.parametrize("stock_answers", [1, 200])
def test_stock_answers_do_not_chain_the_groups(stock_answers):
    rng, stock = random.Random(0), sentences(stock_answers, first=5000)
    texts = [rng.choice(stock) if rng.random() < 0.3 else text for text in sentences(3000)]
    groups = [str(row // 10) for row in range(3000)]
    table = corpus(text=texts, label=rng.choices("abc", k=3000), group=groups)
    assert sizes(table) == pytest.approx([2100, 300, 600], abs=60)


@pytest.mark.parametrize("labels", ["a" * 300, "a" * 299 + "b", "ab" * 150])
def test_a_stock_answer_is_learnt_and_the_rest_is_split_as_usual(labels):
    table = corpus(text=["特になし"] * 300 + sentences(700), label=[*labels, *"ab" * 350])
    assert sizes(table[:300]) == [300, 0, 0] and sizes(table[300:]) == [490, 70, 140]


@pytest.mark.parametrize("rows_a_group", [1, 4])
def test_rows_added_later_move_few_others(rows_a_group):
    groups = [str(row // rows_a_group) for row in range(4040)]
    columns = {"text": sentences(4040), "label": random.Random(0).choices("abcd", k=4040)}
    rows = pd.DataFrame(columns | {"group": groups})
    before, after = (corpus(**rows[:count])["split"][:4000] for count in (4000, 4040))
    assert (after[before == "test"] == "test").mean() > 0.95
    assert (after[before == "train"] == "test").mean() < 0.01


def test_small_classes_keep_most_of_their_rows_for_training():
    table = corpus(text=sentences(10), label=[*"aabbbccccc"])
    assert table.query("split == 'train'")["label"].tolist() == [*"aabbccc"]


def test_folds_are_even_in_every_class():
    table = corpus(text=sentences(150), label=["a"] * 100 + ["b"] * 50)
    assert np.array_equal(
        pd.crosstab(table["label"], draw_folds(table, 5, 0)), [[20] * 5, [10] * 5]
    )


def test_the_rows_of_a_very_large_unit_are_named_in_a_warning(caplog):
    table = corpus(text=[*sentences(80), *["特になし"] * 20], label=["a", "b"] * 50)
    assert set(table["split"][80:]) == {"train"}
    assert "20 rows (20%) repeat one text" in caplog.text and "the first is 80" in caplog.text
