import json
from pathlib import Path
from typing import Any

from ceclcnn.checking import checked
from ceclcnn.outputs import write_json
from ceclcnn.wsd.networks import Network
from ceclcnn.wsd.training import (
    Tally,
    best_epochs,
    evaluate_word,
    for_each_word,
    learning_curve,
    total,
)
from ceclcnn.wsd.vectors import WordTask
from stages.provenance import current_commit
from stages.runner import run
from stages.wsd.files import read_tasks
from stages.wsd.params import Row


def learn(settings: Path, vectors: Path, output: Path, jobs: int = -1) -> None:
    """Run one row: validate it on the hold-out, then train on all the training data and test."""
    result: dict[str, Any] = {"commit": current_commit()}
    row = checked(Row, json.loads(settings.read_bytes())["recipe"])
    estimator = row.recipe.estimator()  # the seed is among the resolved settings
    trial = read_tasks(vectors / f"{row.vectors}-validation.safetensors")
    if isinstance(estimator, Network):
        curve = learning_curve(trial, estimator, row.unlabelled, jobs=jobs)
        result["epochs"] = estimator.epochs = best_epochs(curve)
        result["longest_run"] = {
            "epochs": max(curve),
            "train_accuracy": round(curve[max(curve)].train_accuracy, 4),
        }
        validation = curve[estimator.epochs]
    else:
        validation = total(for_each_word(evaluate_word, trial, estimator, False, jobs=jobs))
    tasks = read_tasks(vectors / f"{row.vectors}-test.safetensors")
    tallies = for_each_word(evaluate_word, tasks, estimator, row.unlabelled, jobs=jobs)
    result["train_accuracy"] = round(total(tallies).train_accuracy, 4)
    result["validation_accuracy"] = round(validation.test_accuracy, 4)
    result["accuracy"] = round(total(tallies).test_accuracy, 4)
    write_json(output, result | {"by_word": _by_word(tasks, tallies)})


def _by_word(tasks: list[WordTask], tallies: list[Tally]) -> dict[str, list[Any]]:
    """Parallel lists, each in the order of "word"."""
    return {
        "word": [task.word for task in tasks],
        "dimension": [task.train.shape[1] for task in tasks],
        "senses": [len({s for right in task.train_senses for s in right}) for task in tasks],
        "train_count": [tally.train_count for tally in tallies],
        "test_count": [tally.test_count for tally in tallies],
        "test_right": [tally.test_right for tally in tallies],
    }


if __name__ == "__main__":
    run(learn)
