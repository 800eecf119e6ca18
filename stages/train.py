from pathlib import Path

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.training.fit import fit_model, remove_checkpoints
from ceclcnn.training.hardware import process_group
from stages.params import Overrides, read_params
from stages.runner import run


def train(corpus: Path, atlas: Path, model: Path, overrides: Overrides = None) -> None:
    """Train the model. A run that was cut short goes on from the checkpoint beside MODEL."""
    settings = read_params(overrides).settings
    checkpoint = model.with_suffix(".checkpoint")
    with process_group(settings.training) as is_writer:
        trained = fit_model(
            read_corpus(corpus), settings, atlas=Atlas.read(atlas), checkpoint=checkpoint
        )
        if is_writer:
            trained.save(model)
            remove_checkpoints(checkpoint)


if __name__ == "__main__":
    run(train)
