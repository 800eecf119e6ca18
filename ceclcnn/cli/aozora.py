"""`ceclcnn aozora`: tools for Aozora Bunko's text files."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import command

app = typer.Typer(no_args_is_help=True)


@app.callback()
def aozora() -> None:
    """Work with Aozora Bunko's text files."""


@app.command()
def clean(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Text files or zips.")],
    encoding: Annotated[
        str | None, typer.Option(help="Needed only if not Shift JIS, EUC-JP, UTF-8 or UTF-16.")
    ] = None,
) -> None:
    """Print the works' bodies in UTF-8, without header, legend, colophon, ruby or notes."""
    from ceclcnn.progress import log
    from ceclcnn.sources.aozora.files import clean_file

    with command():
        for path in files:
            if body := clean_file(path, encoding):
                sys.stdout.buffer.write(f"{body}\n".encode())
                sys.stdout.buffer.flush()
            else:
                log.warning("%s has no body", path)
