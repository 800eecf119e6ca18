"""The study's tables, as one Markdown page."""

from pathlib import Path

import pandas as pd
from jinja2 import StrictUndefined, Template

from stages.paper.params import Study
from stages.provenance import name_commits


def render_report(study: Study, runs: pd.DataFrame) -> str:
    def percent(dataset: str, row: str, measure: str = "score", *, seed: int | None = None) -> str:
        """The mean over the seeds, with their standard deviation if there are several."""
        chosen = runs[(runs["dataset"] == dataset) & (runs["row"] == row)]
        values = (
            100 * (chosen if seed is None else chosen[chosen["seed"] == seed])[measure].dropna()
        )
        if values.empty:
            return ""
        return f"{values.mean():.1f}" + (f" ± {values.std():.1f}" if len(values) > 1 else "")

    def first(dataset: str, row: str) -> pd.Series:
        """The run of seed 0."""
        return runs.set_index(["dataset", "row", "seed"]).loc[dataset, row, 0]

    template = Template(
        Path(__file__).with_name("report.md.jinja").read_text(encoding="utf-8"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    windowed = runs.dropna(subset="window_accuracy") if "window_accuracy" in runs else runs[:0]
    return template.render(
        study=study,
        percent=percent,
        first=first,
        long_documents=windowed["dataset"].unique(),
        provenance=name_commits(runs["commit"]),
    )
