import os
import sys
import unicodedata

import pandas as pd
import pytest

from ceclcnn.errors import CeclcnnError


def test_subfolders_are_classes_and_clutter_is_left_out(saved, labelled, tmp_path, caplog):
    saved("01/2020/a.txt", "ねこです\r\n二行目\r\n", "cp932")
    saved(unicodedata.normalize("NFD", "データ/b.txt"), "犬")
    for clutter in ["README.txt", "01/.DS_Store", "01/Thumbs.db", ".git/HEAD"]:
        saved(clutter, b"\xff\xff")
    assert labelled(tmp_path).to_numpy().tolist() == [
        ["01/2020/a.txt", "ねこです\r\n二行目", "01"],
        [unicodedata.normalize("NFD", "データ/b.txt"), "犬", "データ"],
    ]
    assert "README.txt" in caplog.text


def test_folders_named_for_splits_are_not_classes(saved, labelled, tmp_path):
    saved("dev/cat/a.txt", "猫")
    saved("train/dog/a.txt", "犬")
    rows = labelled(tmp_path)[["label", "split"]]
    assert rows.to_numpy().tolist() == [["cat", "val"], ["dog", "train"]]


def test_a_flat_folder_can_be_predicted_but_has_no_labels(saved, labelled, tmp_path, whole):
    saved("a.txt", "猫")
    assert list(whole(tmp_path)["text"]) == ["猫"]
    with pytest.raises(CeclcnnError, match=r"a\.txt .* has no label"):
        labelled(tmp_path)


def test_a_file_that_is_not_text_is_named(saved, labelled, tmp_path):
    saved("cat/photo.jpg", b"\xff\xd8\xff\xe0")
    with pytest.raises(CeclcnnError, match=r"cat/photo\.jpg: "):
        labelled(tmp_path)


def test_a_stray_folder_beside_the_splits_is_named(samples, labelled):
    with pytest.raises(CeclcnnError, match=r"all but 'extra/1\.txt' lie in <split>"):
        labelled(samples / "split-folder-with-extra")


def test_linked_folders_are_read_once_and_a_broken_link_is_named(saved, labelled, tmp_path):
    saved("elsewhere/b.txt", "三毛")
    saved("data/cat/a.txt", "猫")
    saved("data/dog/a.txt", "犬")
    (tmp_path / "data/cat/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "data/cat/loop").symlink_to(tmp_path / "data")
    assert list(labelled(tmp_path / "data")["id"]) == ["cat/a.txt", "cat/more/b.txt", "dog/a.txt"]
    (tmp_path / "data/dog/gone").symlink_to(tmp_path / "absent")
    with pytest.raises(CeclcnnError, match="dog/gone: No such file"):
        labelled(tmp_path / "data")


def test_parquet_parts_are_one_table_in_their_order(saved, whole, tmp_path):
    saved("_SUCCESS", "")
    for number in range(11):
        pd.DataFrame({"text": [f"猫{number}"]}).to_parquet(tmp_path / f"part.{number}.parquet")
    assert whole(tmp_path)["text"].to_dict() == {n + 1: f"猫{n}" for n in range(11)}


def test_a_column_that_partitions_the_parts_comes_back(labelled, tmp_path):
    table = pd.DataFrame({"text": ["猫", "犬"], "label": ["01", "配送/遅れ"]})
    table.to_parquet(tmp_path, partition_cols=["label"])
    assert sorted(labelled(tmp_path)[["label", "text"]].to_numpy().tolist()) == [
        ["01", "猫"],
        ["配送/遅れ", "犬"],
    ]


def test_a_parquet_file_beside_class_folders_does_not_hide_them(saved, labelled, tmp_path):
    saved("cat/a.txt", "猫")
    saved("dog/a.txt", "犬")
    pd.DataFrame({"text": ["鮫"], "label": ["fish"]}).to_parquet(tmp_path / "answers.parquet")
    assert list(labelled(tmp_path)["label"]) == ["cat", "dog"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow neither name")
def test_names_are_composed_without_loss_and_garbled_ones_refused(saved, labelled, tmp_path):
    saved("データ/1.txt", "猫")
    saved(unicodedata.normalize("NFD", "データ/1.txt"), "犬")
    saved("魚/1.txt", "鮫")
    assert list(labelled(tmp_path)["label"]) == ["データ", "データ", "魚"]
    saved(os.fsdecode("魚/猫.txt".encode("cp932")), "猫")
    with pytest.raises(CeclcnnError, match="not UTF-8"):
        labelled(tmp_path)
