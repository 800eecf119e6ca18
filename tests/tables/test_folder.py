import unicodedata

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables import read_labelled


def test_subfolders_are_classes_and_clutter_is_left_out(saved, tmp_path, caplog):
    saved("01/2020/a.txt", "ねこです\r\n二行目\r\n", "cp932")
    saved(unicodedata.normalize("NFD", "データ/b.txt"), "犬")
    for clutter in ["README.txt", "01/.DS_Store", "01/Thumbs.db", ".git/HEAD"]:
        saved(clutter, b"\xff\xff")
    assert read_labelled(tmp_path).to_numpy().tolist() == [
        ["01/2020/a.txt", "ねこです\r\n二行目", "01"],
        ["データ/b.txt", "犬", "データ"],
    ]
    assert "README.txt" in caplog.text


def test_folders_named_for_splits_are_not_classes(saved, tmp_path):
    saved("dev/cat/a.txt", "猫")
    saved("train/dog/a.txt", "犬")
    rows = read_labelled(tmp_path)[["label", "split"]]
    assert rows.to_numpy().tolist() == [["cat", "val"], ["dog", "train"]]


def test_a_flat_folder_can_be_predicted_but_has_no_labels(saved, tmp_path, whole):
    saved("a.txt", "猫")
    assert list(whole(tmp_path)["text"]) == ["猫"]
    with pytest.raises(CeclcnnError, match=r"a\.txt .* has no label"):
        read_labelled(tmp_path)


def test_a_file_that_is_not_text_is_named(saved, tmp_path):
    saved("cat/photo.jpg", b"\xff\xd8\xff\xe0")
    with pytest.raises(CeclcnnError, match=r"cat/photo\.jpg: "):
        read_labelled(tmp_path)
