"""`ceclcnn explain`, `neighbors` and `info`."""

from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import Encoding, Json, ModelFile, command
from ceclcnn.outputs import is_page, refuse_to_overwrite, write_text


def explain(
    model: ModelFile,
    text: Annotated[str, typer.Argument(help="The text itself; - reads it from stdin.")],
    label: Annotated[str | None, typer.Option(help="By default, the likeliest class.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write an HTML page.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Colour the characters that speak for and against the predicted class."""
    with command():
        from ceclcnn.analysis.explanation import explain
        from ceclcnn.cli.display import print_explanation
        from ceclcnn.decoding import read_lines, standard_input
        from ceclcnn.model import Model
        from ceclcnn.reports.page import render_explanation

        refuse_to_overwrite(output, model, unless=is_page)
        trained = Model.load(model)
        if text == "-":
            text = "".join(read_lines(standard_input(), encoding)).rstrip("\r\n")
        explanation = explain(trained, text, label)
        if output:
            write_text(output, render_explanation(explanation))
        print_explanation(explanation)


def neighbors(
    model: ModelFile,
    characters: Annotated[str, typer.Argument(help="One or more, seen in training or not.")],
    count: Annotated[int, typer.Option(min=1, help="Neighbours of each.")] = 5,
) -> None:
    """List the training characters whose codes are nearest, with their distances."""
    with command():
        from ceclcnn.analysis.neighbors import nearest_characters
        from ceclcnn.cli.display import print_neighbors
        from ceclcnn.model import Model

        space = Model.load(model).required_code_space()
        print_neighbors(nearest_characters(space, characters, count=count))


def info(model: ModelFile, json: Json = False) -> None:
    """Say what a model is: its labels, columns, scores and format version."""
    with command():
        from ceclcnn.cli.display import print_info
        from ceclcnn.model import Model

        print_info(Model.load(model, "cpu"), as_json=json)
