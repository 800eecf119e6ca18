from pathlib import Path

from ceclcnn.errors import CeclcnnError
from ceclcnn.outputs import replacing
from ceclcnn.sources.corpus import write_corpus
from ceclcnn.tables.writing import write_csv
from stages.params import Overrides, read_params
from stages.runner import run


def ingest(corpus: Path, manifest: Path | None = None, overrides: Overrides = None) -> None:
    """Build the data set's corpus table. MANIFEST lists its rows without their texts, as CSV."""
    params = read_params(overrides)
    rows = params.source.corpus()
    if not (rows["split"] == "test").any():
        raise CeclcnnError(
            f"the data set {params.dataset} has no test rows, so no model could be scored; put "
            'some in the test split, or have the split drawn (split_column: ""), which takes a '
            "class of three or more different texts"
        )
    write_corpus(rows, corpus)
    if manifest:
        with replacing(manifest) as scratch, scratch.open("wb") as stream:
            write_csv([rows.filter(regex="^(?!(text|labels|twin|unit|weight)$)")], stream)


if __name__ == "__main__":
    run(ingest)
