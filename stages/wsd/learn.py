"""Run one row: validate it on the hold-out, then train on all the training data and test."""

from pathlib import Path
from typing import Any

import typer

from ceclcnn.errors import plain_errors
from ceclcnn.outputs import write_json
from ceclcnn.progress import show_progress
from ceclcnn.wsd.networks import Network
from ceclcnn.wsd.recipes import Recipe
from ceclcnn.wsd.training import best_epochs, evaluate_word, for_each_word, learning_curve, total
from stages.wsd.files import read_params, read_tasks


def main(params: Path, row: str, vectors: Path, output: Path, jobs: int = -1) -> None:
    with plain_errors():
        show_progress()
        recipe = Recipe(**read_params(params, "rows", row))
        estimator = recipe.estimator(read_params(params, "seed"))
        trial = read_tasks(vectors / f"{recipe.features}-validation.safetensors")
        result: dict[str, Any] = {}
        if isinstance(estimator, Network):
            curve = learning_curve(trial, estimator, recipe.unlabelled, jobs=jobs)
            result["epochs"] = estimator.epochs = best_epochs(curve)
            result["longest_run"] = {
                "epochs": max(curve),
                "train_accuracy": round(curve[max(curve)].train_accuracy, 4),
            }
            validation = curve[estimator.epochs]
        else:
            validation = total(for_each_word(evaluate_word, trial, estimator, False, jobs=jobs))
        tasks = read_tasks(vectors / f"{recipe.features}-test.safetensors")
        tallies = for_each_word(evaluate_word, tasks, estimator, recipe.unlabelled, jobs=jobs)
        result["train_accuracy"] = round(total(tallies).train_accuracy, 4)
        result["validation_accuracy"] = round(validation.test_accuracy, 4)
        result["accuracy"] = round(total(tallies).test_accuracy, 4)
        # Parallel lists, each in the order of "word".
        result["by_word"] = {
            "word": [task.word for task in tasks],
            "dimension": [task.train.shape[1] for task in tasks],
            "senses": [len({s for right in task.train_senses for s in right}) for task in tasks],
            "train_count": [tally.train_count for tally in tallies],
            "test_count": [tally.test_count for tally in tallies],
            "test_right": [tally.test_right for tally in tallies],
        }
        write_json(output, result)


if __name__ == "__main__":
    typer.run(main)
