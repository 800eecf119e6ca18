import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.archives import members
from ceclcnn.wsd.scoring import read_answers, read_key, read_sense_map, score

TREE = """a
b
b1 2 b
b2 2 b
b1x 4 b1 2 b
c1 3 c
"""


@pytest.mark.parametrize(
    ("right", "answer", "fine", "mixed", "coarse"),
    [
        ("a", "a", 1, 1, 1),
        ("a", "b", 0, 0, 0),
        ("b", "b1x", 0, 1, 1),
        ("b1x", "b", 0, 1 / 8, 1),
        ("b1", "b2", 0, 0, 1),
        ("b1 b2 b1x", "b", 0, 1, 1),
        ("b1x c1", "b1 c", 0, (1 / 4 + 1 / 3) / 2, 1),
        ("a b", "a/3 b/4 c/3", 0.7, 0.7, 0.7),
        ("a", "a/9 b", 0.5, 0.5, 0.5),
        ("a", "a !! b c", 1, 1, 1),
    ],
)
def test_credit_at_each_grain(write, right, answer, fine, mixed, coarse):
    key = read_key(write(f"w 1 {right}\n"))
    answers = read_answers(write(f"w 1 {answer}\n"))
    tree = read_sense_map(write(TREE))
    found = [score(key, answers, grain, tree).recall for grain in ("fine", "mixed", "coarse")]
    assert found == pytest.approx([fine, mixed, coarse])


def test_precision_counts_attempts_and_only_the_first_line_of_each(write):
    key = read_key(write("\ufeffw 1 a\r\nw 2 a\r\nw 3 a\r\nw 4 a\r\n"))
    result = score(key, read_answers(write("w 1 a\nw 1 b\nw 2 b\nw 3\nw 9 a\n")))
    assert (result.precision, result.recall, result.attempted) == (0.5, 0.25, 2)


def test_weights_that_sum_to_under_1_are_a_part_of_an_attempt(write):
    key = read_key(write("w 1 a\nw 2 a\n"))
    result = score(key, read_answers(write("w 1 a/0.4\nw 2 b/0.1 a/0\n")))
    assert (result.precision, result.recall, result.attempted) == pytest.approx((0.8, 0.2, 0.5))


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_key, "w 1 a\nw 2\n", "line 2: expected"),
        (read_key, "\n", "is empty"),
        (read_answers, "w 1 a/-1\n", "weight of 0 or more"),
        (read_answers, "w 1 a/nan\n", "weight of 0 or more"),
        (read_answers, "w 1 a/1e308 b/1e308\n", "sum to inf"),
        (read_sense_map, "a 0 b\n", "line 1: expected a sense"),
        (read_sense_map, "a 2\n", "line 1: expected a sense"),
    ],
)
def test_bad_lines_are_named(write, reader, text, cause):
    with pytest.raises(CeclcnnError, match=cause):
        reader(write(text))


def test_a_score_that_would_mislead_is_refused():
    key = {("w", "1"): ("a",)}
    with pytest.raises(CeclcnnError, match="sense map"):
        score(key, {("w", "1"): {"a": 1.0}}, "mixed")
    with pytest.raises(CeclcnnError, match="no answer has"):
        score(key, {("1", "w"): {"a": 1.0}})


@given(st.lists(st.sampled_from([*"w1a /!\n.-", "w 1 ", "1e308", "inf"])).map("".join))
def test_any_answers_score_from_0_to_1_or_their_bad_line_is_named(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "answers"
    path.write_text(f"w 2 a\n{text}")
    try:
        answers = read_answers(path)
    except CeclcnnError as error:
        assert re.search(r"line (?!1:)\d+:", str(error))  # the first line is sound
    else:
        assert 0.5 <= score({("w", "1"): ("a",), ("w", "2"): ("a",)}, answers).recall <= 1 + 1e-9


def test_all_24_official_scores_of_senseval_2_japanese(shared_data, write):
    archive = members(shared_data / "senseval2-ja.tar.xz")
    files = {name.rpartition("/")[2]: content for name, content in archive}
    key, tree = read_key(write(files["key"])), read_sense_map(write(files["sensemap"]))
    official = [line.split() for line in files["official-scores.txt"].decode().splitlines()]
    assert len(official) == 24
    for system, grain, *fields in official:
        answers = read_answers(write(gzip.decompress(files[f"{system}.gz"])))
        result = score(key, answers, grain, tree)
        for measure in ("precision", "recall"):
            published = fields[fields.index(f"{measure}:") + 1]
            assert f"{getattr(result, measure):.3f}" == published, (system, grain, measure)
