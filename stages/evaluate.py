from pathlib import Path

import pandas as pd

from ceclcnn.analysis.alterations import accuracy_when_altered
from ceclcnn.analysis.comparison import compare
from ceclcnn.model import Model
from ceclcnn.outputs import replacing, write_json
from ceclcnn.progress import log
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.tables.writing import write_csv
from stages.runner import run

_CURVES = ["epoch", "train_loss", "train_accuracy", "val_loss", "val_accuracy"]


def evaluate(
    corpus: Path, model: Path, baseline: Path, metrics: Path, mistakes: Path | None = None
) -> None:
    """Score the test split; write scores.json and the plots' data into the folder METRICS."""
    rows, trained, yardstick = read_corpus(corpus), Model.load(model), Model.load(baseline)
    comparison = compare(trained, yardstick, rows)
    write_json(metrics / "scores.json", comparison.scores())
    tables = {
        "classes": comparison.by_class(),
        "confusion": comparison.ours.confusion(),
        "alterations": accuracy_when_altered(trained, yardstick, comparison.rows),
        "curves": pd.DataFrame(trained.provenance.history, columns=_CURVES),
    }
    for name, table in tables.items():
        with replacing(metrics / f"{name}.csv") as scratch, scratch.open("wb") as stream:
            write_csv([table.round(8)], stream)
    if mistakes:
        write_json(mistakes, comparison.confident_mistakes())
    log.info("%s", comparison.scores())


if __name__ == "__main__":
    run(evaluate)
