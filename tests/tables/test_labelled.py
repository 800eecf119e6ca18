from types import SimpleNamespace

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.user_file import UserFile
from ceclcnn.table_options import LabelledOptions
from ceclcnn.tables.labelled import read_labelled


def model(columns=(), labels=()):
    provenance = SimpleNamespace(columns=dict(columns))
    return SimpleNamespace(provenance=provenance, labels=labels, several_labels=False)


def test_split_and_group_columns_are_used_by_default(saved, labelled):
    path = saved(
        "a.csv", "Group,Split,label,text\nx,TRAIN, 01 ,猫\n,,,\n,Dev,NA,犬\ny,validation,None,\n"
    )
    assert labelled(path).to_dict("list") == {
        "id": ["row 2", "row 4", "row 5"],
        "text": ["猫", "犬", ""],
        "label": ["01", "NA", "None"],
        "split": ["train", "val", "val"],
        "group": ["x", "", "y"],
    }


def test_columns_can_be_named_or_declined(saved, labelled):
    path = saved("a.csv", "本文,group,用途,split\n猫,a,test,50%\n犬,b,test,\n")
    names = {"text_column": ["本文"], "label_column": ["group"]}
    assert labelled(path, **names, split_column=["用途"]).iloc[0].tolist() == [
        "row 2",
        "猫",
        "a",
        "test",
    ]
    assert list(labelled(path, **names, split_column=[""])) == ["id", "text", "label"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("text,class\n猫,a\n", {}, "no column 'label'; the columns are 'text', 'class'"),
        ("text,label\n猫,a\n", {"group_column": ["work"]}, "no column 'work'"),
        ("text,label\n猫,a\n犬, \n鮫,\n", {}, "row 3 .*has no label, nor have 1 more"),
        ("text,label\n猫,a\n犬,\n鮫,b\n松,a|b\n", {}, "pass --label-separator '[|]'"),
        ("text,label,split\n猫,a,train\n犬,b,eval\n", {}, "row 3 has the split 'eval'"),
        ("text,label\n", {}, "no rows"),
    ],
)
def test_errors_name_file_row_and_cause(saved, labelled, content, options, cause):
    with pytest.raises(CeclcnnError, match=f"a.csv: .*{cause}"):
        labelled(saved("a.csv", content), **options)


def test_one_column_cannot_be_text_and_label(saved, labelled):
    with pytest.raises(CeclcnnError, match="both the text and the label"):
        labelled(saved("a.csv", "text\n猫\n"), label_column=["Text"])


@pytest.mark.parametrize(
    ("labels", "cause"), [(["a"] * 12, "every row has the label 'a'"), (range(12), "like an id")]
)
def test_labels_that_teach_nothing_are_refused_only_for_training(saved, labels, cause):
    path = saved("a.csv", "text,label\n" + "".join(f"猫,{label}\n" for label in labels))
    assert len(read_labelled(path, LabelledOptions())) == 12
    with pytest.raises(CeclcnnError, match=cause):
        UserFile(path=path).corpus()


def test_labels_that_look_alike_stay_apart_with_a_warning(saved, labelled, caplog):
    rows = labelled(saved("a.csv", "text,label\n猫,Pet\n犬,ｐｅｔ\n"))
    assert list(rows["label"]) == ["Pet", "ｐｅｔ"]
    assert "look alike" in caplog.text


def test_a_params_block_passes_its_options_on(saved):
    path = saved("a.dat", "題\t類\t用\t組\n京都\t地\ttrain\t1\n野球\t技\ttest\t2\n", "euc_jp")
    columns = {
        "text_column": "題",
        "label_column": "類",
        "split_column": "用",
        "group_column": "組",
    }
    source = UserFile(source="file", path=str(path), encoding="euc_jp", format="tsv", **columns)
    assert source.rows().iloc[1].tolist() == ["row 3", "野球", "技", "test", "2"]


def test_a_params_block_takes_lists_and_numbers(saved):
    path = saved("a.tsv", "a\t猫\tだ\ttest\nb\t犬\tか\tdev\n")
    source = UserFile(path=path, no_header=True, text_column=[2, 3], label_column=1, split_column=4)
    assert source.rows().iloc[1].tolist() == ["row 2", "犬\nか", "b", "val"]


def test_invisible_characters_make_no_class_of_their_own(saved, labelled):
    labels = ["配送", "配\u200b送", "\ufeff配送\u200d ", "\u2060配送", "👩\u200d🍳"]
    path = saved("a.csv", "text,label\n" + "".join(f"猫,{label}\n" for label in labels))
    assert list(labelled(path)["label"]) == ["配送"] * 4 + ["👩\u200d🍳"]


@pytest.mark.parametrize("option", ["group_column", "split_column"])
def test_a_second_column_is_never_ignored(saved, labelled, option):
    with pytest.raises(CeclcnnError, match="just one of 'a', 'b'"):
        labelled(saved("a.csv", "text,a,b\n猫,0,1\n"), **{option: ["a", "b"]})


def test_a_label_with_a_separate_voicing_mark_is_the_same_class(saved, labelled):
    path = saved("a.csv", "text,label\n猫,テ\u3099ータ\n犬,データ\n鮫,魚\n")
    assert list(labelled(path)["label"]) == ["データ", "データ", "魚"]


def test_a_label_keeps_the_spelling_that_was_written(saved, labelled):
    labels = ["テ\u3099ータ", "\ufa19戸", "神戸", "大\ufa10", "\U0002f800"]
    path = saved("a.csv", "text,label\n" + "".join(f"猫,{label}\n" for label in labels))
    assert list(labelled(path)["label"]) == labels


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        (["テ\u3099", " a\u200b"], ["テ\u3099", "テ\u3099", " a\u200b"]),
        (["テ\u3099", "デ", "a"], ["テ\u3099", "デ", "a"]),
    ],
)
def test_labels_are_spelled_as_a_model_knows_them(saved, known, expected):
    path = saved("a.csv", "text,label\n猫,テ\u3099\n犬,デ\n鮫,a\n")
    assert list(read_labelled(path, LabelledOptions(), model(labels=known))["label"]) == expected


@pytest.mark.parametrize(
    ("remembered", "given", "groups"),
    [
        ({}, None, []),
        ({}, ["work"], ["w"]),
        ({"group_column": ["work"]}, None, ["w"]),
        ({"group_column": ["work"]}, [""], []),
        ({"group_column": ["author"]}, None, []),
        ({"group_column": [""]}, None, []),
    ],
)
def test_evaluation_reads_groups_only_if_asked_or_trained_so(saved, remembered, given, groups):
    path = saved("a.jsonl", '{"text": "猫", "label": "a", "group": [1, 2], "work": "w", "": 1}')
    rows = read_labelled(path, LabelledOptions(group_column=given), model(remembered))
    assert list(rows.get("group", [])) == groups


def test_a_model_is_told_the_group_column_and_the_widths(saved, labelled):
    usual = {"text_column": ["text"], "label_column": ["label"], "no_header": False}
    assert labelled(saved("a.csv", "text,label\n猫,a\n")).attrs == usual
    path = saved("a.csv", "text,label,group\n猫,a,1\n")
    assert labelled(path).attrs == usual | {"group_column": ["group"]}
    for label, widths in [("3", {2, 3}), ("2", {3})]:
        rows = labelled(path, no_header=True, text_column=["1"], label_column=[label])
        assert set(rows.attrs["widths"]) == widths
