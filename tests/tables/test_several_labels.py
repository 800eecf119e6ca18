import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn import CeclcnnError
from ceclcnn.tables.several_labels import label_lists, refuse_joined_labels, ticked


@given(st.lists(st.lists(st.text(max_size=4), max_size=3)), st.sampled_from([json.dumps, repr]))
def test_lists_come_back_as_json_or_pandas_wrote_them(lists, write):
    assert label_lists(list(map(write, lists)), None, several=True) == (lists, True)


@given(st.text("[]\"',a1 {}:(\\", max_size=8))
def test_any_other_cell_is_one_label(cell):
    cells = [f"a{cell}", f"{cell}a"]
    assert label_lists(cells, None, several=False) == ([[cell] for cell in cells], False)
    assert len(label_lists([f"[{cell}]"], None, several=True)[0]) == 1


def test_a_tick_may_be_written_in_several_ways():
    cells = ["1", "1E+00", " １", "TRUE", "○", "0.00", "", "No", "×"]
    assert ticked([cells], ["a"], range(9)) == ['["a"]'] * 5 + ["[]"] * 4


def test_a_list_of_one_is_a_whole_label():
    found = label_lists(['["a"]', "[1]", "[重要]"], None, several=False)
    assert found == ([["a"], ["[1]"], ["[重要]"]], False)


@pytest.mark.parametrize(
    ("cells", "joined"),
    [
        (["a", "b", "a、b"], True),
        (["a", "b", "b | a"], True),
        (["food, cooking", "food", "law"], False),
        (["sport/golf", "sport/sumo", "news/other", "sport/other", "news"], False),
        (["good", "very good", "very bad"], False),
        (["500", "1,000", "2,000"], False),
    ],
)
def test_labels_look_joined_only_if_their_parts_also_stand_alone(cells, joined):
    if joined:
        with pytest.raises(CeclcnnError, match="several in one cell"):
            refuse_joined_labels(cells)
    else:
        assert refuse_joined_labels(cells) is None
