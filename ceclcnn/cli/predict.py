"""`ceclcnn predict`."""

from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ceclcnn.cli.field_options import options_from
from ceclcnn.cli.options import Device, ModelFile, ResultsFile, command, has_last_columns
from ceclcnn.outputs import refuse_to_overwrite
from ceclcnn.table_options import TextOptions


@options_from("table", fields(TextOptions))
def predict(
    *,
    model: ModelFile,
    file: Annotated[Path, typer.Argument(help="A table or plain lines; - is stdin.")] = Path("-"),
    table: dict[str, Any],
    top_k: Annotated[int, typer.Option(min=1, help="How many classes to give a text.")] = 1,
    target_precision: Annotated[
        float | None,
        typer.Option(help="Add the column accepted, true for rows of which this share is right."),
    ] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Write JSON Lines, not CSV.")] = False,
    output: ResultsFile = None,
    device: Device = None,
) -> None:
    """Write the input's rows, each with its prediction and confidence."""
    with command():
        from ceclcnn.answers import answer_columns
        from ceclcnn.model import Model
        from ceclcnn.progress import log
        from ceclcnn.tables.batches import read_texts
        from ceclcnn.tables.writing import write_results

        is_results = has_last_columns("prediction", "confidence", format="jsonl" if jsonl else None)
        refuse_to_overwrite(output, model, file, unless=is_results)
        trained = Model.load(model, device)
        answer = partial(answer_columns, trained, count=top_k, target_precision=target_precision)
        answer([])  # a wrong target is named before any input is awaited
        if trained.acceptance and target_precision:
            proven = max(trained.acceptance.precisions, default=0)
            if proven < target_precision:
                log.warning("no row will be accepted: held-out rows proved only %.3f", proven)
        batches = read_texts(file, TextOptions(**table), trained.provenance.columns)
        write_results(batches, answer, output, jsonl=jsonl)
