import json
import time
from pathlib import Path

import numpy as np

from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from stages.peers.methods import accuracy, best_device, train, trial
from stages.peers.params import Sizes
from stages.peers.rows import few_rows, full_rows, trial_rows
from stages.peers.timing import import_libraries, prediction_speed
from stages.provenance import current_commit
from stages.runner import run


def train_and_score(
    corpus: Path, plan: Path, result: Path, draw: int | None = None, pilots: Path | None = None
) -> None:
    """Train one method at full size, or on a DRAW of few rows, and score it on the test split.

    PLAN is its file from `stages.peers.resolve`, and PILOTS the folder of its pilots' results.
    """
    commit, method = current_commit(), json.loads(plan.read_bytes())
    program, grid, sizes = method["program"], method["grid"], Sizes(**method["sizes"])
    whole, seed = read_corpus(corpus), draw or 0
    rows = full_rows(whole, sizes) if draw is None else few_rows(whole, sizes, draw)
    train_rows, validation, test = (rows[rows["split"] == s] for s in ("train", "val", "test"))

    scores = [0.0]
    if pilots:
        each = [json.loads(path.read_bytes())["validation"] for path in pilots.glob("*.json")]
        scores = np.mean(each, axis=0).tolist()
    elif len(grid) > 1:
        tried_on = trial_rows(train_rows, method["trial_characters"])
        scores = [trial(program, options, tried_on, validation, seed) for options in grid]
    settings = grid[int(np.argmax(scores))]
    import_libraries(program)
    start = time.process_time()
    predict = train(program, settings, rows[rows["split"] != "test"], seed, best_device())
    seconds = round(time.process_time() - start, 2)
    record = {
        "commit": commit,
        "device": best_device(),
        "settings": settings,
        "learnt_rows": len(rows) - len(test),
        "test_rows": len(test),
        "accuracy": round(accuracy(predict, test), 6),
    }
    if len(grid) > 1:
        record["validation"] = scores
    if best_device() == "cpu":
        record["training_seconds"] = seconds
    if not draw:  # the other draws would only repeat the first one's speed
        record["speed"] = prediction_speed(predict, test["text"].tolist()[: sizes.timed_test])
    write_json(result, record)


if __name__ == "__main__":
    run(train_and_score)
