from pathlib import Path

from ceclcnn.sources.corpus import write_corpus
from stages.params import Overrides, read_params
from stages.runner import run


def ingest(corpus: Path, overrides: Overrides = None) -> None:
    """Build the data set's corpus table: id, text, label and split."""
    write_corpus(read_params(overrides).source.corpus(), corpus)


if __name__ == "__main__":
    run(ingest)
