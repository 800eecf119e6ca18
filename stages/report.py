import json
from pathlib import Path

import pandas as pd

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.model import Model
from ceclcnn.outputs import write_text
from ceclcnn.reports.report import Results, render_report
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.tables.writing import unguarded
from stages.params import read_params
from stages.runner import run

_AS_WRITTEN = dict.fromkeys(["label", "actual", "predicted"], unguarded)


def report(data: Path, metrics: Path, page: Path) -> None:
    """Gather the other stages' outputs, from the folders DATA and METRICS, into one HTML page."""
    files = [metrics / f"{name}.json" for name in ("scores", "neighbors", "gradcam")]
    files += [data / f"{name}.json" for name in ("highlights", "mistakes")]
    tables = [metrics / f"{name}.csv" for name in ("classes", "confusion", "alterations")]
    results = Results(
        dataset=read_params().dataset,
        model=Model.load(data / "trained.model", "cpu"),
        corpus=read_corpus(data / "corpus.parquet"),
        atlas=Atlas.read(data / "atlas.parquet"),
        **{path.stem: json.loads(path.read_bytes()) for path in files},
        **{path.stem: pd.read_csv(path, converters=_AS_WRITTEN) for path in tables},
    )
    write_text(page, render_report(results))


if __name__ == "__main__":
    run(report)
