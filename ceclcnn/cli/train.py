"""`ceclcnn train`."""

from pathlib import Path
from typing import Annotated

import typer

from ceclcnn.cli.options import (
    Encoding,
    Format,
    LabelColumn,
    LabelledFile,
    TextColumn,
    command,
    refuse_to_overwrite,
)
from ceclcnn.memory import use_huge_pages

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
        from ceclcnn.sources.user_file import UserFile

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
