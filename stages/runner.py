"""Run a stage's function as a command."""

from collections.abc import Callable

import typer

from ceclcnn.errors import plain_errors
from ceclcnn.progress import show_progress


def run(stage: Callable[..., None]) -> None:
    show_progress()
    with plain_errors():
        typer.run(stage)
