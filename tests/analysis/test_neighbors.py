import numpy as np
import pytest

from ceclcnn import CeclcnnError
from ceclcnn.analysis.neighbors import radical_agreement
from ceclcnn.glyphs.atlas import Atlas

RADICALS = {195: "鮫鮪鯖鰯鯛鮭鰹鯉", 75: "松杉桜梅柳楓椿橘", 104: "痛痒疲症癌瘤癖痺"}


def test_neighbours_are_other_characters_nearest_first_even_of_an_unseen_one(trained):
    nearest = trained().neighbors("鮫鰤", count=3)
    for query, neighbors in nearest.items():
        characters, distances = zip(*neighbors, strict=True)
        assert set(characters) <= set(RADICALS[195]) - {query}
        assert list(distances) == sorted(distances) and len(distances) == 3
    assert list(nearest) == ["鮫", "鰤"]


def test_radical_agreement_stands_beside_chance(trained, terms):
    radicals = {kanji: number for number, group in RADICALS.items() for kanji in group}
    shares = radical_agreement(trained().model_.code_space, Atlas.draw(terms[0]), radicals)
    assert shares["same_radical_chance"] == round(7 / 23, 4)
    assert shares["same_radical"] > 0.9
    assert 0.4 < shares["same_radical_pixels"] <= 1


def test_codes_are_those_that_the_neighbours_are_measured_in(trained):
    ((nearest, distance),) = trained().neighbors("鰤", count=1)["鰤"]
    codes = trained().character_codes(f"鰤{nearest}ｶカ")
    assert codes.shape == (4, 128) and (codes[2] == codes[3]).all()
    assert np.linalg.norm(codes[0] - codes[1]) == pytest.approx(distance, abs=0.001)
    assert trained().character_codes("").shape == (0, 128)
    with pytest.raises(CeclcnnError, match="'㍿' is read as '株式会社'"):
        trained().character_codes("㍿")


def test_a_model_with_no_network_says_so(trained):
    with pytest.raises(CeclcnnError, match="has no network"):
        trained("ngram-svm").neighbors("鮫")
