import pytest

from ceclcnn.sources.sentences import HotelReviews, Intentions, OffensiveComments, Unsmile


@pytest.mark.parametrize(
    ("source", "sizes", "classes"),
    [
        (HotelReviews, {"train": 3_888, "val": 1_112, "test": 553}, 3),
        (OffensiveComments, {"train": 25_726, "val": 6_431, "test": 5_323}, 2),
        (Intentions, {"train": 55_134, "test": 6_121}, 7),
    ],
)
def test_the_makers_splits_with_a_name_for_every_class(mirror, source, sizes, classes):
    rows = source().rows()
    assert rows["split"].value_counts(dropna=False).to_dict() == sizes
    assert rows["label"].notna().all() and rows["label"].nunique() == classes
    assert rows["id"].is_unique


def test_class_names_follow_the_makers_numbers(mirror):
    reviews, utterances = (
        source().rows().drop_duplicates("text").set_index("text")["label"]
        for source in (HotelReviews, Intentions)
    )
    assert reviews["また是非行きたいです。"] == "positive"
    assert reviews["朝食は普通でした。"] == "neutral"
    assert utterances["미얀마 체감온도가 몇도니"] == "question"
    assert utterances["세무사 메일 검색해"] == "command"


def test_unsmile_has_ten_labels_and_some_texts_have_several(mirror):
    rows = Unsmile().rows()
    assert rows["split"].value_counts().to_dict() == {"train": 15_005, "test": 3_737}
    assert rows["labels"].explode().nunique() == 10 and rows["labels"].map(len).max() > 1
    assert all(len(labels) == 1 for labels in rows["labels"] if "clean" in labels)
