import pytest

from ceclcnn import CeclcnnError
from stages.seeds import over_seeds


def settings(seed, code_size=None, inputs="a"):
    block = {"code_size": code_size, "maps": None}
    return {"dataset": "d", "model": "m", "seed": seed, "network": block, "inputs": inputs}


def summarised(runs, scores=("accuracy",)):
    results = [{"accuracy": accuracy} for _, accuracy in runs]
    return over_seeds([each for each, _ in runs], results, list(scores)).to_dict("list")


def test_runs_that_differ_only_in_their_seed_share_a_row():
    runs = [(settings(0), 0.1), (settings(0, 64), 0.5), (settings(1), 0.2), (settings(2), 0.3)]
    assert summarised(runs) == {
        "dataset": ["d", "d"],
        "model": ["m", "m"],
        "network.code_size": ["64", "null"],
        "seeds": [1, 3],
        "accuracy": ["0.5000", "0.2000 ± 0.1000"],
    }


def test_a_repeated_run_counts_once_and_other_code_stands_apart():
    runs = [(settings(0), 0.1), (settings(0), 0.1), (settings(1, inputs="b"), 0.3)]
    table = summarised(runs)
    assert (table["inputs"], table["seeds"]) == (["a", "b"], [1, 1])


def test_an_unknown_score_is_named():
    with pytest.raises(CeclcnnError, match="no score is named 'acuracy'; choose from accuracy"):
        summarised([(settings(0), 0.1)], ["acuracy"])
