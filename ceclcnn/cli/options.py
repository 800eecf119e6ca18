"""Arguments and options that several commands take. Help is ASCII, for terminals of any locale."""

import gc
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.errors import CeclcnnError, plain_errors
from ceclcnn.memory import collect_garbage_rarely
from ceclcnn.table_options import TextOptions

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file written by train.")]
LabelledFile = Annotated[
    Path, typer.Argument(help="A table of texts and labels, or a folder with a subfolder a class.")
]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, if not recognised.")]
ResultsFile = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="Write a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file."
    ),
]
Report = Annotated[Path | None, typer.Option(help="Also write the scores as an HTML page.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")]
Device = Annotated[
    str | None, typer.Option(help="auto, cpu or cuda. By default, auto unless trained with cpu.")
]


@contextmanager
def command() -> Iterator[None]:
    """Around a command's work: progress on standard error, and errors without a traceback."""
    from ceclcnn.progress import show_progress

    show_progress()
    collect_garbage_rarely()
    with plain_errors():
        yield
    gc.freeze()  # spares the last collection, at exit


def has_last_columns(*names: str, format: str | None = None) -> Callable[[Path], bool]:
    """A test for an earlier table of results, to which the user has added no column or sheet."""
    ours = re.compile(rf"(^|,){','.join(names)}(,accepted)?(,prediction_\d+,confidence_\d+)*\Z")

    def test(path: Path) -> bool:
        from ceclcnn.tables.batches import read_texts

        try:
            batches = read_texts(path, TextOptions(text_column=names, format=format))
            if not all(ours.search(",".join(batch.rows.names)) for batch in batches):
                return False
        except CeclcnnError:
            return False
        parts = zipfile.ZipFile(path).namelist() if zipfile.is_zipfile(path) else []
        return sum(part.startswith("xl/worksheets/sheet") for part in parts) < 2

    return test
