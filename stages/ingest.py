from pathlib import Path

from ceclcnn.progress import log
from ceclcnn.sources.corpus import write_corpus
from stages.params import Overrides, read_params
from stages.runner import run


def ingest(corpus: Path, overrides: Overrides = None) -> None:
    """Build the data set's corpus table: id, text, label and split."""
    table = read_params(overrides).source.corpus()
    write_corpus(table, corpus)
    log.info(
        "%d classes; rows: %s", table["label"].nunique(), table["split"].value_counts().to_dict()
    )


if __name__ == "__main__":
    run(ingest)
