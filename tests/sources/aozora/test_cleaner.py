import re
import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_NOTE_DEPTH
from ceclcnn.sources.aozora.cleaner import clean_work
from ceclcnn.sources.aozora.files import clean_bytes, zipped_text
from ceclcnn.sources.aozora.markup import strip_markup

RULE = "-" * 55
HEADER = "題\n副題\n著者\n\n"
LEGEND = f"{RULE}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）柿《かき》\n{RULE}\n"
COLOPHON = (
    "\n\n底本：「本」書店\n　　　1900年発行\n底本：「下巻」\n入力：某\n青空文庫作成ファイル：\n"
)
BODY = "　一行目。\n\n　二行目　の文。"
TOPS = ["", HEADER, HEADER + LEGEND, "題\n著者\n" + LEGEND, "題\n著者\n", "題\n\n著者\n\n"]
TOPS += [
    HEADER + LEGEND.replace(RULE, "-" * 9),
    "題\n　――「副題」――\n森※［＃「區＋鳥」、1-94-69］外\n\n",
]
BOTTOMS = [
    "",
    COLOPHON,
    "\n［＃本文終わり］\n訳者から" + COLOPHON,
    COLOPHON.replace("底本：", "底本"),
]
BOTTOMS += ["\n\n入力者注\n・初出は雑誌。\n\nテキスト入力者：某\n", "\n\n底本：「本」\n"]
PIECES = [
    *"［］＃※《》｜〔〕／″＼「」\n\r　a'字\ud800\0",
    "［＃",
    "※［＃",
    "1-1-52",
    "2-94-99",
    "U+D800",
]
PIECES += ["U+FFFFFF", "底本：", f"\n{RULE}\n", "\n［表記について］\n", "［＃本文終わり］"]
noise = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def test_the_notation(cases):
    for case in cases("aozora"):
        assert strip_markup(case["raw"]) == clean_work(case["raw"]) == case["clean"], case["why"]


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        (
            "前［＃閉じない注\n次の行］と《閉じない\n行》",
            "前［＃閉じない注\n次の行］と《閉じない\n行》",
        ),
        ("［＃閉じない［＃傍点］文", "［＃閉じない文"),
        ("文［＃「［一］」は縦中横］と［はがき］", "文と［はがき］"),
        ("甲｜乙、｜丙《へい》", "甲｜乙、丙"),
        ("※［＃縦線、1-1-35］柿《かき》", "｜柿"),
        ("※［＃米印、1-2-8］［＃傍点］", "※"),
        ("※［＃「※［＃「木＋内」、第3水準1-85-54］＋鳥」、12-3］", "〓"),
        ("※［＃「山＋鳥」、121-1-5］", "〓"),
        ("丁［＃「※」は「是＋韋」、第4水準2-92-15］良", "丁韙良"),
        ("柱の※《ほぞ》［＃「※」は「木＋内」、第3水準1-85-54、12-3］を削る", "柱の枘を削る"),
        ("※《ほぞ》［＃「木＋内」、第3水準1-85-54］", "枘"),
        ("※印。※穴《ほぞあな》［＃「※」は「木＋内」、第3水準1-85-54］", "※印。枘穴"),
        ("〔garc,on, avec, s&〕と〔注, 一〕", "garçon, avec, ßと〔注, 一〕"),
        ("馬［※１］の", "馬の"),
    ],
)
def test_odd_notation(raw, clean):
    assert strip_markup(raw) == clean


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_part_but_the_body_may_be_missing(line_end):
    for top, bottom in product(TOPS, BOTTOMS):
        assert clean_work((top + BODY + bottom).replace("\n", line_end)) == BODY, (top, bottom)


@pytest.mark.parametrize(
    "body",
    [
        "四月一日　晴\n朝から雨で家にいた……\n午後は本を読んだ（とても面白い）\n\n四月二日",
        "上\n\n一\n\n　本文。",
        "本文の一。\n定本：全集第一巻を読んだ。\nその後の本文。",
        "本文の一。\n底本「全集」を読んだ。",
        "本文の一。\n入力：と書く\n底本：「本」\nその後の本文。",
    ],
)
def test_a_body_with_no_frame_loses_nothing(body):
    assert clean_work(body) == clean_work(HEADER + body) == body


@pytest.mark.parametrize("opening", ["「おい」\n返事", "雨だった。", "［＃２字下げ］序章\n文。"])
def test_a_header_that_runs_into_the_body_takes_none_of_it(opening):
    assert clean_work(f"題\n岡本かの子\n{opening}") == strip_markup(opening)


@pytest.mark.parametrize("top", [HEADER, HEADER + LEGEND])
@pytest.mark.parametrize(
    "body", [f"{RULE}\n表\n{RULE}\n文。", "前。\n底本：と書く。\n　後。", "句\n句\n\n句"]
)
def test_a_body_that_looks_like_the_frame_is_kept(top, body):
    assert clean_work(top + body + COLOPHON) == body


def test_nesting_is_limited():
    assert strip_markup("［＃" * MAX_NOTE_DEPTH + "］" * MAX_NOTE_DEPTH) == ""
    with pytest.raises(CeclcnnError, match=r"deep\.txt: notes are nested deeper"):
        clean_work("［＃" * 100_000, "deep.txt")


@given(noise)
def test_any_input_ends_no_longer_than_it_began(text):
    clean = clean_work(text)
    assert len(clean.encode().decode()) <= len(text)


@given(
    st.lists(
        st.tuples(
            st.text("山川あア、。 　a", min_size=1),
            st.sampled_from(["{}", "{}《よみ》", "｜{}《よみ》", "{0}［＃「{0}《よ》」に傍点］"]),
        )
    )
)
def test_annotating_a_text_and_cleaning_it_gives_it_back(parts):
    annotated = "".join(form.format(words) for words, form in parts)
    assert strip_markup(annotated) == "".join(words for words, _ in parts)


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        ("", unit)
        for unit in [*"《｜〔］［※\n-　", "｜あ", "〔a'", "［＃］", "［＃\n", "底本：\n", "［※1"]
    ]
    + [(opening, unit) for opening in ("※［＃", "〔", "｜") for unit in ("1-", "1", "c,", "［］")],
)
def test_a_megabyte_of_one_piece_is_no_harder_than_text(opening, unit):
    # Quadratic work on this many pieces would take hours.
    text = opening + unit * 300_000 + "］〕"
    assert len(clean_work(text)) <= len(text)


def test_the_cleaner_needs_no_heavy_library():
    script = "import sys, ceclcnn.sources.aozora.files; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "numpy", "torch"} & set(loaded)


def test_real_files_keep_their_bodies_and_nothing_else(shared_data):
    paths = [*shared_data.glob("aozora-odd/*/*"), *shared_data.glob("mirror/**/files/**/*.*")]
    assert len(paths) > 1_200
    shorter = set()
    for path in paths:
        content = zipped_text(path, path.name) if path.suffix == ".zip" else path.read_bytes()
        body = clean_bytes(content, path.name)
        assert not re.search(
            "［＃|[《》｜]|／″?＼|底本[：・]|入力：|校正：|現れる記号について|作成ファイル", body
        ), path
        if count_kana(body) != count_kana(rough_body(content.decode("cp932", "replace"))):
            shorter.add(path.name)
    # Both carry a typist's notes in an early form, which the rough reading takes for text.
    assert shorter == {"455_ruby_1471.zip", "1872_ruby.txt"}


def count_kana(text):
    return sum(map(len, re.findall("[ぁ-ん]+", text)))


def rough_body(text):
    text = re.split("\n底本[：・]", re.sub("\r\n?", "\n", text))[0]
    text = text.split(RULE, 2)[2] if "【テキスト中" in text else text.split("\n\n", 1)[1]
    return re.sub("《.*?》", "", re.sub("［＃[^［］]*］", "", re.sub("［＃[^［］]*］", "", text)))
