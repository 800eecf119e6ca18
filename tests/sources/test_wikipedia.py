import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.wikipedia import LIU_CLASSES, LIU_FOLDER, KyotoTitles, LiuTitles


@pytest.fixture
def japanese_files(tmp_path, monkeypatch):
    monkeypatch.setenv("CECLCNN_MIRROR", str(tmp_path))
    folder = tmp_path / LIU_FOLDER.removeprefix("https://")
    folder.mkdir(parents=True)
    for split, lines in {
        "train": '0\t"山\n11\tNA\n',
        "val": "1\t野球\n",
        "test": "8\t寿司",
    }.items():
        (folder / f"ja_{split}.txt").write_bytes(lines.encode())
    return folder


def test_titles_are_taken_literally_with_class_names_and_given_splits(japanese_files):
    assert LiuTitles(corpus="ja").rows().to_numpy().tolist() == [
        ["ja_train:1", '"山', "Geography", "train"],
        ["ja_train:2", "NA", "Electronics", "train"],
        ["ja_val:1", "野球", "Sports", "val"],
        ["ja_test:1", "寿司", "Food", "test"],
    ]


def test_a_bad_line_is_named(japanese_files):
    (japanese_files / "ja_val.txt").write_bytes(b"1\ta\n12\tb\n")
    with pytest.raises(CeclcnnError, match=r"line 2 of .*ja_val"):
        LiuTitles(corpus="ja").rows()


@pytest.mark.parametrize(
    ("name", "sizes"), [("ko", [27_975, 9_326, 9_326]), ("zh-small", [108_615, 10_000, 118_615])]
)
def test_the_published_splits(mirror, name, sizes):
    rows = LiuTitles(corpus=name).rows()
    assert rows["split"].value_counts()[["train", "val", "test"]].tolist() == sizes
    assert set(rows["label"]) == set(LIU_CLASSES)


def test_kyoto(mirror):
    rows = KyotoTitles().rows()
    assert (len(rows), rows["label"].nunique()) == (14_111, 15)
    assert rows.iloc[0].tolist() == ["2674", "雪舟", "Buddhism"]
