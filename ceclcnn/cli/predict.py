"""`ceclcnn predict`."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import (
    Device,
    Encoding,
    Format,
    ModelFile,
    TextColumn,
    command,
    refuse_to_overwrite,
)
from ceclcnn.errors import CeclcnnError


def predict(
    model: ModelFile,
    file: Annotated[Path, typer.Argument(help="A table or plain lines; - is stdin.")] = Path("-"),
    text_column: TextColumn = "text",
    top_k: Annotated[int, typer.Option(min=1, help="How many classes to give a text.")] = 1,
    target_precision: Annotated[
        float | None,
        typer.Option(help="Add the column accepted, true for rows of which this share is right."),
    ] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Write JSON Lines, not CSV.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    device: Device = None,
    encoding: Encoding = None,
    format: Format = None,
) -> None:
    """Write the input's rows, each with its prediction and confidence."""
    with command(), ExitStack() as stack:
        from ceclcnn.model import Model
        from ceclcnn.outputs import replacing
        from ceclcnn.tables import column, read_batches
        from ceclcnn.tables.writing import with_columns, write_csv, write_json_lines

        refuse_to_overwrite(output, model, file)
        suffix = output.suffix.lower() if output else ""
        if suffix in (".xlsx", ".xls", ".parquet", ".tsv"):
            raise CeclcnnError(f"predict writes .csv or .jsonl, not {suffix}; rename the output")
        trained, stream = Model.load(model, device), sys.stdout.buffer
        answer = partial(trained.best_classes, count=top_k, target_precision=target_precision)
        answer([])  # a target that cannot be met is named before any input is awaited
        if output:
            stream = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
        batches = read_batches(file, required=[text_column], encoding=encoding, format=format)
        results = (
            with_columns(rows, answer(column(rows, text_column).tolist())) for rows in batches
        )
        (write_json_lines if jsonl or suffix == ".jsonl" else write_csv)(results, stream)
