from dataclasses import asdict
from pathlib import Path

from ceclcnn.analysis.gradcam import deletion_test, explain_all, named_text, sample_texts
from ceclcnn.inference.explanation import explain
from ceclcnn.inference.model import Model
from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from stages.params import Overrides, read_params
from stages.runner import run


def gradcam(
    corpus: Path, model: Path, metrics: Path, highlights: Path, overrides: Overrides = None
) -> None:
    """Weigh the characters of test texts, and check the weights by deleting characters."""
    params, rows, trained = read_params(overrides), read_corpus(corpus), Model.load(model)
    count, characters = params.gradcam.texts, params.gradcam.characters
    sample = sample_texts(rows, count=count, characters=characters)
    explanations = explain_all(trained, sample["text"].tolist())
    write_json(metrics, deletion_test(trained, explanations))

    shown = list(zip(sample.to_dict("records"), explanations, strict=True))
    if params.source.gradcam_work:
        named = named_text(rows, params.source.gradcam_work, characters=characters)
        shown.insert(0, (named, explain(trained, named["text"])))
    write_json(highlights, [{"row": row, "explanation": asdict(why)} for row, why in shown])


if __name__ == "__main__":
    run(gradcam)
