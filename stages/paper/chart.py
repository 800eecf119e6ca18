"""Table 4 as a chart: a panel a data set, and one for the paper's own figures."""

import io

import pandas as pd
from matplotlib.figure import Figure

from stages.paper.params import Study

_PAPERS_MODEL, _COMPARATOR, _NOT_IN_PAPER = "#2457a7", "#9a9a94", "#e8821e"


def table_4_chart(study: Study, runs: pd.DataFrame) -> bytes:
    names = study.in_order(study.table_4.rows)
    rows = [study.rows[name] for name in names]
    published = pd.DataFrame({"row": names, "score": [row.in_paper for row in rows]}).dropna()
    panels = {"the paper (its own titles)": published}
    panels |= {dataset: runs[runs["dataset"] == dataset] for dataset in study.table_4.datasets}

    figure = Figure(figsize=(1.6 + 2.4 * len(panels), 3.6), layout="constrained")
    every = figure.subplots(1, len(panels), sharex=True, sharey=True)
    colours = [
        _NOT_IN_PAPER if row.in_paper is None else _PAPERS_MODEL if row.proposed else _COMPARATOR
        for row in rows
    ]
    for axes, (title, panel) in zip(every, panels.items(), strict=True):
        scores = 100 * panel.groupby("row")["score"].agg(["mean", "std"]).reindex(names).fillna(0)
        spread = scores["std"] if scores["std"].any() else None
        bars = axes.barh([row.title for row in rows], scores["mean"], xerr=spread, color=colours)
        axes.bar_label(bars, [f"{mean:.1f}" if mean else "" for mean in scores["mean"]], padding=3)
        axes.set(title=title, xlabel="test accuracy, %", xlim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
    axes.invert_yaxis()
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=130, metadata={"Software": None})
    return content.getvalue()
