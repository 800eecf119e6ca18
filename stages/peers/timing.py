"""What a method costs on a CPU, whichever device found its accuracy.

CPU seconds count every thread, and change little when other work shares the machine.
"""

import json
import os
import time
from pathlib import Path

from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from stages.peers.encoders import Predictor
from stages.peers.methods import train
from stages.peers.params import Sizes
from stages.peers.rows import few_rows, full_rows
from stages.provenance import current_commit
from stages.runner import run

_LEAST_SECONDS = 1.0


def prediction_speed(predict: Predictor, texts: list[str]) -> float:
    """Texts a CPU second, from strings."""
    predict(texts[:32], "cpu")  # the first call moves the model and fills caches
    start, calls = time.process_time(), 0
    while (seconds := time.process_time() - start) < _LEAST_SECONDS:
        predict(texts, "cpu")
        calls += 1
    return round(calls * len(texts) / seconds, 1)


def time_training(corpus: Path, plan: Path, result: Path, few: bool = False) -> None:
    """Train one method on the CPU, at full size or on the first draw of FEW rows.

    Its settings are the first of its PLAN. An encoder's others take as many steps.
    """
    commit, method = current_commit(), json.loads(plan.read_bytes())
    whole, sizes = read_corpus(corpus), Sizes(**method["sizes"])
    rows = few_rows(whole, sizes, draw=0) if few else full_rows(whole, sizes)
    start = time.process_time()
    train(method["program"], method["grid"][0], rows[rows["split"] != "test"], 0, "cpu")
    seconds = round(time.process_time() - start, 2)
    write_json(result, {"commit": commit, "training_seconds": seconds})


if __name__ == "__main__":
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # SetFit's trainer takes any GPU that it sees
    run(time_training)
