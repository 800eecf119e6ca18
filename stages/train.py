from pathlib import Path

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit
from ceclcnn.training.hardware import process_group
from stages.params import Overrides, read_params
from stages.runner import run


def train(corpus: Path, atlas: Path, model: Path, overrides: Overrides = None) -> None:
    """Train the model. A run that was cut short goes on from the checkpoint beside MODEL."""
    settings, rows = read_params(overrides).settings, read_corpus(corpus)
    checkpoints = Checkpoints(model.with_suffix(".checkpoint"))
    with process_group(settings.training) as is_writer:
        fit = Fit(rows, settings, atlas=Atlas.read(atlas), checkpoints=checkpoints)
        if is_writer:
            fit.model.recording(columns=rows.attrs).save(model)
            checkpoints.remove()


if __name__ == "__main__":
    run(train)
