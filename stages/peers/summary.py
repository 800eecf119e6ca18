import json
from itertools import product
from pathlib import Path

import pandas as pd

from ceclcnn.outputs import write_bytes, write_json, write_text
from stages.peers.chart import accuracy_and_cost
from stages.peers.params import Study, read_study
from stages.peers.report import render_report
from stages.runner import run

_MEASURES = ["accuracy", "test_rows", "training_seconds", "speed"]


def summary(results: Path, folder: Path) -> None:
    """Gather the RESULTS so far into report.md, chart.png and scores.json in FOLDER."""
    study = read_study()
    runs = read_runs(study, results)
    cells = {size: cells_of(runs[runs["size"] == size]) for size in ("full", "few")}
    scores = {
        size: {
            method: own["accuracy"].droplevel("method").round(4).to_dict()
            for method, own in table.dropna().groupby("method", sort=False)
        }
        for size, table in cells.items()
    }
    several = study.several_labels
    f1 = {name: _read(results / "labels" / f"{name}.json") for name in several.methods}
    labels = pd.DataFrame.from_dict(f1, orient="index", columns=["micro_f1", "macro_f1"])
    scores[several.dataset] = labels.dropna().round(4).to_dict("index")
    write_json(folder / "scores.json", scores)
    write_bytes(folder / "chart.png", accuracy_and_cost(study, cells))
    write_text(folder / "report.md", render_report(study, cells, runs, labels))


def read_runs(study: Study, results: Path) -> pd.DataFrame:
    """A row for every planned run."""
    records = []
    for method, dataset in product(study.methods, study.datasets):
        names = [("full", dataset), *(("few", f"{dataset}-{draw}") for draw in study.draws)]
        for size, name in names:
            found = _read(results / size / method / f"{name}.json")
            records.append({"size": size, "method": method, "dataset": dataset, **found})
    columns = ["size", "method", "dataset", "commit", "device", *_MEASURES]
    return pd.DataFrame(records, columns=columns)


def _read(result: Path) -> dict[str, object]:
    """One that has not been run has no figures."""
    return json.loads(result.read_bytes()) if result.exists() else {}


def cells_of(runs: pd.DataFrame) -> pd.DataFrame:
    """By method and data set, the mean over the draws, once every draw has been run."""
    groups = runs.groupby(["method", "dataset"], sort=False)
    return groups[_MEASURES].mean(skipna=False).assign(speed=groups["speed"].mean())


if __name__ == "__main__":
    run(summary)
