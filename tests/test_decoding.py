import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn import decoding
from ceclcnn.errors import CeclcnnError

JAPANESE = """今朝は雨が降っていたので、駅まで歩かずにバスに乗った。
この店の料理は安くて量も多い。
新しい携帯電話の画面が割れてしまった。
来週の会議は午後三時から始まります。
図書館で歴史の本を五冊借りた。"""
SIMPLIFIED = """今天早上下雨，所以我坐公共汽车去车站。
这家饭店的菜又便宜又好吃。
新买的手机屏幕摔坏了。
下个星期的会议从下午三点开始。
我在图书馆借了五本历史书。
他们准备明年去北京旅游。"""
TRADITIONAL = """今天早上下雨，所以我搭公車去車站。
這家餐廳的菜又便宜又好吃。
新買的手機螢幕摔壞了。
下個星期的會議從下午三點開始。
我在圖書館借了五本歷史書。
他們準備明年去臺北旅遊。"""
KOREAN = """오늘 아침에 비가 와서 버스를 타고 역에 갔다.
이 식당의 음식은 싸고 맛있다.
새로 산 휴대전화 화면이 깨졌다.
다음 주 회의는 오후 세 시부터 시작합니다.
도서관에서 역사책을 다섯 권 빌렸다."""
SAMPLES = [
    (JAPANESE, "cp932"),
    (JAPANESE, "euc_jp"),
    (SIMPLIFIED, "gb18030"),
    (TRADITIONAL, "cp950"),
    (KOREAN, "cp949"),
    (KOREAN, "utf_8"),
]
each_language = pytest.mark.parametrize(
    ("text", "encoding"), SAMPLES, ids=[name for _, name in SAMPLES]
)


def decoded(content, encoding=None):
    return "".join(decoding.read_lines(io.BytesIO(content), encoding))


@each_language
def test_a_few_sentences_are_enough(text, encoding):
    assert decoded(text.encode(encoding)) == text


@each_language
def test_the_choice_waits_through_a_megabyte_of_ascii(text, encoding):
    text = "plain,english\n" * 100_000 + text
    assert decoded(text.encode(encoding)) == text


@each_language
def test_a_few_characters_are_read_rightly_or_refused(text, encoding):
    for length in (1, 2, 4, 8, 16, 32):
        for start in range(0, len(text) - length, 5):
            part = text[start : start + length]
            if length <= 2 and "\ufffd" not in part.encode(encoding).decode("utf_8", "replace"):
                continue  # by chance also valid UTF-8, which always wins
            try:
                assert decoded(part.encode(encoding)) == part
            except CeclcnnError as error:
                assert "--encoding" in str(error)
                assert decoded(part.encode(encoding), encoding) == part


@pytest.mark.parametrize("text", ["野球,医学", "①番の荷物が届かない"])
def test_a_word_or_two_from_japanese_excel_is_enough(text):
    assert decoded(text.encode("cp932")) == text


@pytest.mark.parametrize(
    "text", ["京都", "平等院鳳凰堂,東福寺,南禅寺,金閣寺,銀閣寺,清水寺,伏見稲荷"]
)
def test_too_few_bytes_are_refused_unless_known_to_be_japanese(text):
    with pytest.raises(CeclcnnError, match="--encoding"):
        decoded(text.encode("euc_jp"))
    assert decoding.name_encoding(text.encode("euc_jp"), japanese=True) == "euc_jis_2004"


@pytest.mark.parametrize("encoding", ["cp932", "utf_8"])
def test_one_bad_character_does_not_turn_a_file_into_chinese(encoding):
    with pytest.raises(CeclcnnError, match="--encoding"):
        decoded(JAPANESE.encode(encoding) + b"\n\x85\x80\x85\x41\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("あい\r\nうえ\r\n", "utf_16_le"), (JAPANESE, "iso2022_jp"), ("crème brûlée", "cp1252")],
)
def test_other_encodings_need_the_option(text, encoding):
    with pytest.raises(CeclcnnError, match="--encoding"):
        decoded(text.encode(encoding))
    assert decoded(text.encode(encoding), encoding) == text


def test_a_change_of_encoding_names_its_line():
    content = "".join(f"{n}番の猫\n" for n in range(200_000)).encode() + "犬です".encode("cp932")
    with pytest.raises(CeclcnnError, match="line 200001 is not valid utf_8"):
        decoded(content)


@pytest.mark.parametrize("name", ["sjis-win", "hex", ""])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(CeclcnnError, match=f"'{name}' is not an encoding"):
        decoded(b"text", name)


@given(
    st.text("a,猫𠮷\r\n\u2028\x85"),
    st.sampled_from(["utf_8", "utf_8_sig", "utf_16"]),
    st.integers(4, 9),
)
def test_lines_do_not_depend_on_where_blocks_end(text, encoding, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_BLOCK_BYTES", block)
        lines = list(decoding.read_lines(io.BytesIO(text.encode(encoding)), None))
    assert lines == io.StringIO(text, newline="").readlines()


@pytest.mark.parametrize("character", ["a", "猫"])
def test_an_endless_line_is_refused_before_it_is_all_read(monkeypatch, character):
    monkeypatch.setattr(decoding, "MAX_TEXT_CHARACTERS", 1000)
    monkeypatch.setattr(decoding, "_BLOCK_BYTES", 100)
    stream = io.BytesIO(f"text\n{character * 100_000}".encode())
    with pytest.raises(CeclcnnError, match="line 2 is longer than the limit"):
        list(decoding.read_lines(stream, None))
    assert stream.tell() < 5000
