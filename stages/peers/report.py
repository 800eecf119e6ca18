"""The study's tables, as one Markdown page."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stages.peers.params import LabelsMethod, Method, Study
from stages.provenance import name_commits

_TABLES = {
    "Test accuracy, %": ("accuracy", 100, ".1f"),
    "Training, CPU seconds": ("training_seconds", 1, ",.1f"),
    "Prediction, texts a CPU second": ("speed", 1, ",.0f"),
}


def headings(study: Study) -> dict[str, str]:
    few = f"{study.sizes.few} rows a class, mean of {len(study.draws)} draws"
    return {"full": f"At most {study.sizes.most_learnt:,} rows", "few": few}


def render_report(
    study: Study, cells: dict[str, pd.DataFrame], runs: pd.DataFrame, labels: pd.DataFrame
) -> str:
    done = runs.dropna(subset="accuracy")
    devices = " and ".join(f"`{device}`" for device in sorted(done["device"].unique()))
    parts = [
        "# Our models beside their peers",
        "The stage `summary` writes this page. [docs/peers.md](../../docs/peers.md) gives the "
        f"method. {len(done)} of the {len(runs)} runs are done, and a cell is empty until all of "
        "its runs are.",
    ]
    if len(done):
        parts.append(f"{name_commits(done['commit'])} The runs were on {devices}.")
        parts.append("![Accuracy against training time and prediction speed](chart.png)")
    for size, heading in headings(study).items():
        if cells[size]["accuracy"].isna().all():
            continue
        parts += [f"## {heading}", *_leads(study, cells[size])]
        for title, (measure, factor, style) in _TABLES.items():
            table = factor * by_method(study, cells[size], measure).dropna(axis=1, how="all")
            if len(table.columns) == len(study.datasets):
                table["mean"] = table.mean(axis=1, skipna=False)
            if not table.empty:
                parts += [f"### {title}", _markdown(table, study.methods, style)]
    if labels.notna().any(axis=None):
        several = study.several_labels
        table = 100 * labels.set_axis(["micro F1, %", "macro F1, %"], axis=1)
        parts.append(f"## Several labels a text: {several.dataset}")
        parts.append(_markdown(table, several.methods, ".1f"))
    return "\n\n".join(parts) + "\n"


def by_method(study: Study, cells: pd.DataFrame, measure: str) -> pd.DataFrame:
    return cells[measure].unstack().loc[list(study.methods), study.datasets]


def _leads(study: Study, cells: pd.DataFrame) -> list[str]:
    """Our models against the best peers, once every peer has been run."""
    accuracy = by_method(study, cells, "accuracy")
    ours = [name for name, method in study.methods.items() if method.ours]
    peers = accuracy.drop(ours)
    if peers.isna().any(axis=None):
        return []
    best, leader = peers.max(), peers.mean(axis=1).idxmax()
    errors = np.sqrt(best * (1 - best) / by_method(study, cells, "test_rows").max())
    sentences = []
    for name, own in accuracy.loc[ours].dropna().iterrows():
        standing = (own - best) / errors
        sentences.append(
            f"`{study.methods[name].title}` is {100 * (own - best).mean():+.1f} points from each "
            f"data set's best peer on average, and {100 * (own - peers.loc[leader]).mean():+.1f} "
            f"from the peer with the best mean ({study.methods[leader].title}). It stands lowest "
            f"on `{standing.idxmin()}`, at {standing.min():+.1f} standard errors of that data "
            "set's best peer's accuracy."
        )
    return sentences


def _markdown(table: pd.DataFrame, methods: Mapping[str, Method | LabelsMethod], style: str) -> str:
    lines = [["", *table.columns], ["---", *["--:"] * len(table.columns)]]
    for name, row in table.iterrows():
        figures = ("" if pd.isna(value) else format(value, style) for value in row)
        lines.append([methods[name].title, *figures])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
