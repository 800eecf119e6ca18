import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from stages.peers.methods import accuracy, train, trial
from stages.peers.params import Sizes
from stages.peers.rows import few_rows, full_rows
from stages.provenance import current_commit
from stages.runner import run


def train_and_score(
    corpus: Path, plan: Path, result: Path, draw: int | None = None, pilots: Path | None = None
) -> None:
    """Train one method at full size, or on a DRAW of few rows, and score it on the test split.

    PLAN is its file from `stages.peers.resolve`, and PILOTS the folder of its pilots' results.
    """
    record: dict[str, Any] = {"commit": current_commit(), "threads": torch.get_num_threads()}
    method = json.loads(plan.read_bytes())
    program, grid, sizes = method["program"], method["grid"], Sizes(**method["sizes"])
    whole, seed = read_corpus(corpus), draw or 0
    rows = full_rows(whole, sizes) if draw is None else few_rows(whole, sizes, draw)
    train_rows, validation, test = (rows[rows["split"] == s] for s in ("train", "val", "test"))

    scores = [0.0]
    with timed(record, "tuning"):
        if pilots:
            each = [json.loads(path.read_bytes())["validation"] for path in pilots.glob("*.json")]
            scores = np.mean(each, axis=0).tolist()
        elif len(grid) > 1:
            scores = [trial(program, options, train_rows, validation, seed) for options in grid]
    record["settings"] = grid[int(np.argmax(scores))]
    with timed(record, "training"):
        predict = train(program, record["settings"], rows[rows["split"] != "test"], seed)
    predict(train_rows["text"].tolist()[:32])  # the first call fills caches
    with timed(record, "prediction"):
        record["accuracy"] = round(accuracy(predict, test), 6)
    write_json(result, record | {"learnt_rows": len(rows) - len(test), "test_rows": len(test)})


@contextmanager
def timed(record: dict[str, Any], name: str) -> Iterator[None]:
    """CPU seconds count every thread, and change little when other work shares the machine."""
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    record[f"{name}_cpu_seconds"] = round(time.process_time() - cpu, 4)
    record[f"{name}_seconds"] = round(time.perf_counter() - wall, 4)


if __name__ == "__main__":
    run(train_and_score)
