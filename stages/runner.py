"""Run a stage's function as a command."""

import gc
from collections.abc import Callable

import typer

from ceclcnn.errors import plain_errors
from ceclcnn.progress import show_progress


def run(stage: Callable[..., None]) -> None:
    show_progress()
    gc.freeze()  # what has been imported stays, so no collection need walk it
    with plain_errors():
        typer.run(stage)
