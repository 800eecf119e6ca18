"""The `ceclcnn` command. Commands import the library when they run, so that --help is quick."""

import typer

from ceclcnn.cli import aozora, evaluate, inspect, predict, train, wsd

app = typer.Typer(
    help="Classify Japanese, Chinese and Korean text from the images of its characters.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    train.train,
    predict.predict,
    evaluate.evaluate,
    inspect.explain,
    inspect.neighbors,
):
    app.command()(command)
app.add_typer(aozora.app, name="aozora")
app.add_typer(wsd.app, name="wsd")
