import json
from itertools import product
from pathlib import Path

import pandas as pd

from ceclcnn.outputs import write_bytes, write_json, write_text
from stages.peers.chart import accuracy_and_cost
from stages.peers.params import Study, read_study
from stages.peers.report import render_report
from stages.runner import run

_MEASURES = ["accuracy", "test_rows", "tuning_cpu_seconds", "training_cpu_seconds"]
_RECORDED = [*_MEASURES, "prediction_cpu_seconds", "threads", "commit"]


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
    for path in sorted(results.glob("labels/*.json")):
        found = json.loads(path.read_bytes())
        own = {name: round(found[name], 4) for name in ("micro_f1", "macro_f1")}
        scores.setdefault(study.several_labels.dataset, {})[path.stem] = own
    write_json(folder / "scores.json", scores)
    write_bytes(folder / "chart.png", accuracy_and_cost(study, cells))
    write_text(folder / "report.md", render_report(study, cells, runs))


def read_runs(study: Study, results: Path) -> pd.DataFrame:
    """A row for every planned run. One that has not been run has no figures."""
    records = []
    for method, dataset in product(study.methods, study.datasets):
        names = [("full", dataset), *(("few", f"{dataset}-{draw}") for draw in study.draws)]
        for size, name in names:
            path = results / size / method / f"{name}.json"
            found = json.loads(path.read_bytes()) if path.exists() else {}
            records.append({"size": size, "method": method, "dataset": dataset, **found})
    return pd.DataFrame(records, columns=["size", "method", "dataset", *_RECORDED])


def cells_of(runs: pd.DataFrame) -> pd.DataFrame:
    """By method and data set, the mean over the draws, once every draw has been run."""
    runs = runs.assign(speed=runs["test_rows"] / runs["prediction_cpu_seconds"])
    groups = runs.groupby(["method", "dataset"], sort=False)[[*_MEASURES, "speed"]]
    return groups.mean(skipna=False)


if __name__ == "__main__":
    run(summary)
