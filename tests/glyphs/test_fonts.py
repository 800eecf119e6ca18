from pathlib import Path

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTCollection, TTFont
from PIL import Image, ImageDraw

from ceclcnn.errors import CeclcnnError
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.fonts import Font, bundled_font, draw_glyphs

DEJAVU = Path(matplotlib.get_data_path()) / "fonts" / "ttf"


def draw(text, fonts=()):
    return draw_glyphs(map(ord, text), fonts)


def test_glyphs_keep_their_size_and_place():
    (large, small, one, low), _ = draw("つっ一＿")
    assert small.any(axis=0).sum() < 0.9 * large.any(axis=0).sum()
    assert 14 < np.flatnonzero(one.any(axis=1)).mean() < 20
    assert np.flatnonzero(low.any(axis=1)).min() > 30


def test_no_ink_is_clipped():
    for character in "鬱龘gjÅ|゚。한":
        canvas = Image.new("L", (200, 200))
        ImageDraw.Draw(canvas).text((80, 80), character, fill=255, font=bundled_font()._outlines)
        assert draw(character)[0].sum() == np.asarray(canvas).sum(), character


def test_a_glyph_larger_than_the_image_is_shrunk_whole():
    (tall,), _ = draw("〱")
    assert tall.any(axis=1).sum() == 36
    assert tall.any(axis=0).sum() < 20


def test_missing_characters_are_counted_and_all_look_different():
    atlas = Atlas.draw(["猫 \n\0ภา🍣\ue000"])
    assert atlas.missing == 6
    assert len({image.tobytes() for image in atlas.images}) == 8


def test_a_named_face_of_a_collection_comes_first_in_the_chain(tmp_path):
    collection = TTCollection()
    collection.fonts = [TTFont(DEJAVU / f"DejaVuSansMono{style}.ttf") for style in ("", "-Bold")]
    collection.save(tmp_path / "pair.ttc")
    regular, sources = draw("A猫", [Font.read(f"{tmp_path}/pair.ttc")])
    bold, _ = draw("A猫", [Font.read(f"{tmp_path}/pair.ttc#1")])
    assert sources == ["pair.ttc", bundled_font().name]
    assert bold[0].sum() > regular[0].sum()
    with pytest.raises(CeclcnnError, match=r"cannot use .*pair.ttc#2"):
        Font.read(f"{tmp_path}/pair.ttc#2")


def test_a_font_of_pictures_is_refused_with_the_cause(tmp_path):
    font = TTFont(DEJAVU / "DejaVuSansMono.ttf")
    del font["glyf"], font["loca"]
    font.save(tmp_path / "emoji.ttf")
    with pytest.raises(CeclcnnError, match="colour emoji"):
        Font.read(f"{tmp_path}/emoji.ttf")


def test_the_atlas_comes_back_from_parquet(tmp_path):
    atlas = Atlas.draw(["猫と🍣"])
    atlas.write(tmp_path / "atlas.parquet")
    again = Atlas.read(tmp_path / "atlas.parquet")
    assert again.sources == atlas.sources
    assert np.array_equal(again.images_of(np.array([ord("猫")])), draw("猫")[0])
    with pytest.raises(CeclcnnError, match="lacks characters"):
        again.images_of(np.array([ord("犬")]))
