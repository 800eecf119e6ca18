"""`ceclcnn audit`."""

from dataclasses import fields
from typing import Annotated, Any

import typer

from ceclcnn.cli.field_options import options_from
from ceclcnn.cli.options import LabelledFile, ResultsFile, command, has_last_columns
from ceclcnn.outputs import refuse_to_overwrite
from ceclcnn.recipes import AUDITOR
from ceclcnn.settings import Settings, settings_from
from ceclcnn.table_options import LabelledOptions, TrainingOptions


@options_from("table", [key for key in fields(LabelledOptions) if key.name != "group_column"])
def audit(
    *,
    file: LabelledFile,
    table: dict[str, Any],
    output: ResultsFile = None,
    model: Annotated[str, typer.Option(help="The model that checks the labels.")] = AUDITOR,
    folds: Annotated[int, typer.Option(min=2, max=20, help="How many times it is trained.")] = 5,
    seed: Annotated[int, typer.Option(help="Of every random draw.")] = Settings.seed,
) -> None:
    """List the rows whose label is most likely wrong, worst first."""
    with command():
        from ceclcnn.tables.labelled import read_labelled
        from ceclcnn.tables.writing import write_table

        settings = settings_from(model=model, seed=seed)
        is_audit = has_last_columns("prediction", "confidence", "label_probability")
        refuse_to_overwrite(output, file, unless=is_audit)
        rows = read_labelled(file, TrainingOptions(split_column=("",), group_column=("",), **table))
        from ceclcnn.analysis.audit import audit

        # Lazily, so that an output that cannot be written is named before the work.
        write_table((audit(each, settings, folds=folds) for each in [rows]), output)
