import json
from pathlib import Path

import pandas as pd

from ceclcnn.outputs import write_bytes, write_json, write_text
from stages.paper.chart import table_4_chart
from stages.paper.params import Study, read_study
from stages.paper.report import render_report
from stages.runner import run


def summary(results: Path, folder: Path) -> None:
    """Gather the RESULTS of the runs into report.md, table-4.png and scores.json in FOLDER."""
    study = read_study()
    runs = _read_runs(study, results / "runs")
    means = runs.groupby(["dataset", "row"], sort=False)["score"].mean().round(4)
    write_json(folder / "scores.json", {name: means[name].to_dict() for name in study.datasets})
    write_bytes(folder / "table-4.png", table_4_chart(study, runs))
    write_text(folder / "report.md", render_report(study, runs))


def _read_runs(study: Study, folder: Path) -> pd.DataFrame:
    """A row for each run. Its `score` is over windows for long documents."""
    records = []
    for dataset, row, seed in study.runs():
        scores = json.loads((folder / dataset / f"{row}-{seed}.json").read_bytes())
        scores["score"] = scores.get("window_accuracy", scores["accuracy"])
        records.append({"dataset": dataset, "row": row, "seed": seed, **scores})
    return pd.DataFrame(records)


if __name__ == "__main__":
    run(summary)
