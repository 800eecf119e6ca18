from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.spans import Spans

TEXTS = st.lists(st.text("あ𠮷b\0", max_size=30), max_size=8)


def strings(spans):
    return ["".join(map(chr, spans[i : i + 1].flat())) for i in range(len(spans))]


@given(TEXTS, st.integers(1, 12))
def test_pieces_hold_every_character_once(texts, longest):
    pieces, owners = Spans.of(texts).pieces(longest)
    joined = [""] * len(texts)
    for piece, owner in zip(strings(pieces), owners, strict=True):
        assert len(piece) <= longest
        joined[owner] += piece
    assert joined == texts


@given(TEXTS, st.integers(1, 40))
def test_blocks_hold_every_text_once(texts, size):
    spans = Spans.of(texts)
    assert [text for block in spans.blocks(size) for text in strings(spans[block])] == texts


def test_windows_do_not_overlap_and_keep_a_short_text():
    windows, owners = Spans.of(["abcdefg", "xy"]).windows(3)
    assert (strings(windows), owners.tolist()) == (["abc", "def", "xy"], [0, 0, 1])
