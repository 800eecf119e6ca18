"""`ceclcnn train`, `predict` and `evaluate`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import (
    Encoding,
    Format,
    LabelColumn,
    ModelFile,
    TextColumn,
    command,
    refuse_to_overwrite,
)
from ceclcnn.errors import CeclcnnError
from ceclcnn.memory import use_huge_pages

LabelledFile = Annotated[
    Path, typer.Argument(help="A table of texts and labels, or a folder with a subfolder a class.")
]
_SUITED = "By default, suited to the data."


def train(
    file: LabelledFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    text_column: TextColumn = "text",
    label_column: LabelColumn = "label",
    split_column: Annotated[
        str | None, typer.Option(help="Says train, val or test. By default 'split', if present.")
    ] = None,
    group_column: Annotated[
        str | None, typer.Option(help="Its rows share a split. By default 'group', if present.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="ceclcnn-plus (the default), ceclcnn, ngram-svm, cae-clcnn, liu-lookup, "
            "liu-visual or liu-ensemble."
        ),
    ] = None,
    epochs: Annotated[int | None, typer.Option(help=_SUITED)] = None,
    batch_size: Annotated[int | None, typer.Option(help=_SUITED)] = None,
    chunk: Annotated[int | None, typer.Option(help=_SUITED)] = None,
    learning_rate: Annotated[float | None, typer.Option(help=_SUITED)] = None,
    wt_ratio: Annotated[float | None, typer.Option(help="The share of wildcards.")] = None,
    wt_mode: Annotated[str | None, typer.Option(help="character or element.")] = None,
    re_prob: Annotated[float | None, typer.Option(help="The chance of random erasing.")] = None,
    font: Annotated[
        list[str] | None, typer.Option(help="A font to try first; name.ttc#2 picks a face.")
    ] = None,
    device: Annotated[str | None, typer.Option(help="auto, cpu or cuda.")] = None,
    precision: Annotated[str | None, typer.Option(help="auto, float32 or bfloat16.")] = None,
    seed: Annotated[int | None, typer.Option(help="Of the split and of training.")] = None,
    encoding: Encoding = None,
    format: Format = None,
) -> None:
    """Train a model, and score it beside a baseline on rows that neither saw."""
    use_huge_pages()
    with command():
        from ceclcnn.outputs import replacing
        from ceclcnn.progress import log
        from ceclcnn.settings import settings_from
        from ceclcnn.sources.tables import UserFile

        settings = settings_from(
            model=model,
            epochs=epochs,
            batch_size=batch_size,
            chunk=chunk,
            learning_rate=learning_rate,
            wt_ratio=wt_ratio,
            wt_mode=wt_mode,
            re_prob=re_prob,
            fonts=font or None,
            device=device,
            precision=precision,
            seed=seed,
        )
        refuse_to_overwrite(output, file)
        corpus = UserFile(
            path=file,
            text_column=text_column,
            label_column=label_column,
            split_column=split_column,
            group_column=group_column,
            encoding=encoding,
            format=format,
            split_seed=settings.seed,
        ).corpus()
        # Only now, so that a mistake in the file is named without waiting for PyTorch.
        from ceclcnn.analysis.evaluation import compare
        from ceclcnn.cli.display import print_comparison
        from ceclcnn.training.fit import fit_baseline, fit_model, remove_checkpoints

        checkpoint = Path(f"{output}.checkpoint")
        with replacing(output) as scratch:
            trained = fit_model(corpus, settings, checkpoint=checkpoint)
            trained.save(scratch)
        remove_checkpoints(checkpoint)
        log.info("wrote %s", output)
        if (corpus["split"] == "test").any():
            baseline = fit_baseline(corpus) if trained.reader else trained
            print_comparison(settings.model, compare(trained, baseline, corpus))
        else:
            log.warning("no rows are in the test split, so there is no held-out score")


def predict(
    model: ModelFile,
    file: Annotated[Path, typer.Argument(help="A table or plain lines; - is stdin.")] = Path("-"),
    text_column: TextColumn = "text",
    top_k: Annotated[int, typer.Option(min=1, help="How many classes to give a text.")] = 1,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Write JSON Lines, not CSV.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    encoding: Encoding = None,
    format: Format = None,
) -> None:
    """Write the input's rows, each with its prediction and confidence."""
    with command(), ExitStack() as stack:
        from ceclcnn.cli.rows import with_columns, write_csv, write_json_lines
        from ceclcnn.inference.model import Model
        from ceclcnn.outputs import replacing
        from ceclcnn.sources.tables import column, read_batches

        refuse_to_overwrite(output, model, file)
        suffix = output.suffix.lower() if output else ""
        if suffix in (".xlsx", ".xls", ".parquet", ".tsv"):
            raise CeclcnnError(f"predict writes .csv or .jsonl, not {suffix}; rename the output")
        trained, stream = Model.load(model), sys.stdout.buffer
        if output:
            stream = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
        batches = read_batches(file, required=[text_column], encoding=encoding, format=format)
        results = (
            with_columns(rows, trained.best_classes(column(rows, text_column).tolist(), top_k))
            for rows in batches
        )
        (write_json_lines if jsonl or suffix == ".jsonl" else write_csv)(results, stream)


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
        from ceclcnn.sources.tables import file_name, read_labelled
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
