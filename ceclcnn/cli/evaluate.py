"""`ceclcnn evaluate`."""

from typing import Annotated

import typer

from ceclcnn.cli.options import (
    Encoding,
    Format,
    LabelColumn,
    LabelledFile,
    ModelFile,
    TextColumn,
    command,
)
from ceclcnn.errors import CeclcnnError


def evaluate(
    model: ModelFile,
    file: LabelledFile,
    text_column: TextColumn = "text",
    label_column: LabelColumn = "label",
    json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    encoding: Encoding = None,
    format: Format = None,
) -> None:
    """Score a model on every row of a labelled file."""
    with command():
        from ceclcnn.analysis.evaluation import Evaluation
        from ceclcnn.cli.display import print_evaluation
        from ceclcnn.inference.model import Model
        from ceclcnn.tables import file_name, read_labelled
        from ceclcnn.text import normalise
        from ceclcnn.windows import Examples

        trained = Model.load(model)
        rows = read_labelled(
            file,
            text_column=text_column,
            label_column=label_column,
            split_column="",
            group_column="",
            encoding=encoding,
            format=format,
        )
        try:
            examples = Examples.of(rows.assign(text=rows["text"].map(normalise)), trained.labels)
        except CeclcnnError as error:
            raise CeclcnnError(f"{file_name(file)}: {error}") from None
        print_evaluation(Evaluation.of(trained, examples), as_json=json)
