from pathlib import Path

from ceclcnn.analysis.gradcam import explain_sample
from ceclcnn.model import Model
from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from stages.params import Overrides, read_params
from stages.runner import run


def gradcam(
    corpus: Path, model: Path, metrics: Path, highlights: Path, overrides: Overrides = None
) -> None:
    """Weigh the characters of test texts, and check the weights by deleting characters."""
    params, rows, trained = read_params(overrides), read_corpus(corpus), Model.load(model)
    drops, shown = explain_sample(
        trained,
        rows,
        count=params.gradcam.texts,
        characters=params.gradcam.characters,
        first=params.source.gradcam_work,
    )
    write_json(metrics, drops)
    write_json(highlights, shown)


if __name__ == "__main__":
    run(gradcam)
