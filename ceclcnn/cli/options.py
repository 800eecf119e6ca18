"""Arguments and options that several commands take. Help is ASCII, for terminals of any locale."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.errors import CeclcnnError, plain_errors
from ceclcnn.memory import collect_garbage_rarely

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file written by train.")]
LabelledFile = Annotated[
    Path, typer.Argument(help="A table of texts and labels, or a folder with a subfolder a class.")
]
TextColumn = Annotated[str, typer.Option(help="The column that holds the texts.")]
LabelColumn = Annotated[str, typer.Option(help="The column that holds the classes.")]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, if not recognised.")]
Format = Annotated[
    str | None,
    typer.Option(help="csv, tsv, jsonl, parquet, xlsx, fasttext or lines, if not recognised."),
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


def refuse_to_overwrite(output: Path | None, *inputs: Path | None) -> None:
    if output and output.exists() and any(p and p.exists() and output.samefile(p) for p in inputs):
        raise CeclcnnError(f"--output {output} is one of the input files; choose another name")
