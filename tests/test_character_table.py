import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ceclcnn import character_table
from ceclcnn.character_table import CharacterTable


def doubling():
    asked = []
    table = CharacterTable(np.array([7, 3]), [np.array([0, 14, 6])])

    def doubled(symbols, table=table):
        rows, (values,) = table.look_up(
            np.array(symbols), lambda new: asked.extend(new) or [2 * new]
        )
        return values[rows].tolist()

    return table, doubled, asked


def test_only_new_characters_are_worked_out():
    table, doubled, asked = doubling()
    assert doubled([3, 0, 9, 9, 7]) == [6, 0, 18, 18, 14] and doubled([9, 5]) == [18, 10]
    assert asked == [0, 9, 5]
    assert doubled([9, 3], pickle.loads(pickle.dumps(table))) == [18, 6]


def test_threads_share_a_table_while_it_grows_and_starts_afresh(monkeypatch):
    monkeypatch.setattr(character_table, "MAX_ALPHABET", 50_000)
    table, doubled, _ = doubling()
    batches = np.random.default_rng(0).integers(0, 50_000, (200, 100))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(doubled, batches)) == (2 * batches).tolist()
    assert len(table) < 5200
