"""`ceclcnn audit`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import (
    Encoding,
    Format,
    LabelColumn,
    LabelledFile,
    TextColumn,
    command,
    refuse_to_overwrite,
)
from ceclcnn.recipes import AUDITOR
from ceclcnn.settings import Settings, settings_from


def audit(
    file: LabelledFile,
    text_column: TextColumn = "text",
    label_column: LabelColumn = "label",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    model: Annotated[str, typer.Option(help="The model that checks the labels.")] = AUDITOR,
    folds: Annotated[int, typer.Option(min=2, max=20, help="How many times it is trained.")] = 5,
    seed: Annotated[int, typer.Option(help="Of every random draw.")] = Settings.seed,
    encoding: Encoding = None,
    format: Format = None,
) -> None:
    """List the rows whose label is most likely wrong, worst first."""
    with command(), ExitStack() as stack:
        from ceclcnn.outputs import replacing
        from ceclcnn.tables import read_labelled
        from ceclcnn.tables.writing import write_csv

        settings, stream = settings_from(model=model, seed=seed), sys.stdout.buffer
        refuse_to_overwrite(output, file)
        rows = read_labelled(
            file,
            text_column=text_column,
            label_column=label_column,
            split_column="",
            group_column="",
            encoding=encoding,
            format=format,
            for_training=True,
        )
        if output:
            stream = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
        from ceclcnn.analysis.audit import audit

        write_csv([audit(rows, settings, folds=folds)], stream)
