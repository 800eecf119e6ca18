"""The `ceclcnn` command. Commands import the library when they run, so that --help is quick."""

from typing import Annotated

import typer

from ceclcnn.cli import aozora, audit, evaluate, inspect, predict, train, wsd

app = typer.Typer(
    help="Classify Japanese, Chinese and Korean text from the images of its characters.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"ceclcnn {version('ceclcnn')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the release and exit.")
    ] = False,
) -> None:
    pass


for command in (
    train.train,
    predict.predict,
    evaluate.evaluate,
    audit.audit,
    inspect.explain,
    inspect.neighbors,
    inspect.info,
):
    app.command()(command)
app.add_typer(aozora.app, name="aozora")
app.add_typer(wsd.app, name="wsd")
