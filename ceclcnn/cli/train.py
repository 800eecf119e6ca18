"""`ceclcnn train`."""

from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from ceclcnn.cli.field_options import options_from
from ceclcnn.cli.options import Json, LabelledFile, Report, command
from ceclcnn.errors import CeclcnnError
from ceclcnn.memory import use_huge_pages
from ceclcnn.outputs import is_model, is_page, refuse_to_overwrite, replacing
from ceclcnn.settings import flat_fields, settings_from
from ceclcnn.table_options import TrainingOptions


@options_from("options", flat_fields())
@options_from("table", fields(TrainingOptions))
def train(
    *,
    file: LabelledFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    table: dict[str, Any],
    folds: Annotated[
        int | None, typer.Option(min=2, max=20, help="Hold out all the rows, in this many turns.")
    ] = None,
    report: Report = None,
    json: Json = False,
    options: dict[str, Any],
) -> None:
    """Train a model, and score it beside a baseline on rows that neither saw."""
    use_huge_pages()
    with command(), ExitStack() as page_file:
        from ceclcnn.progress import log
        from ceclcnn.sources.corpus import build_corpus
        from ceclcnn.tables.labelled import read_labelled

        settings = settings_from(**options)
        refuse_to_overwrite(output, file, unless=is_model)
        refuse_to_overwrite(report, file, unless=is_page)
        if report and report.resolve() == output.resolve():
            raise CeclcnnError("--report and --output name the same file")
        rows = read_labelled(file, TrainingOptions(**table))
        given_split, columns = "split" in rows, rows.attrs
        if folds and given_split:
            raise CeclcnnError(
                "--folds would train on the rows that the split column holds out; leave it out, "
                "or ignore that column with --split-column ''"
            )
        corpus = build_corpus(rows, seed=settings.seed)
        del rows
        if (report or json) and not folds and not (corpus["split"] == "test").any():
            raise CeclcnnError("no row is in the test split, so there would be no scores to write")
        # Only now, so that a mistake in the file is named without waiting for scikit-learn.
        from ceclcnn.analysis.remarks import few_rows_remark
        from ceclcnn.cli.display import print_scores
        from ceclcnn.training.checkpoint import Checkpoints
        from ceclcnn.training.held_out import cross_validate, train_and_score

        checkpoints = Checkpoints(Path(f"{output}.checkpoint"))
        page = report and page_file.enter_context(replacing(report))
        with replacing(output) as scratch:
            if folds:
                trained = cross_validate(corpus, settings, checkpoints, folds=folds)
            else:
                trained = train_and_score(
                    corpus, settings, checkpoints, learn_test_rows=not given_split
                )
            trained.model.recording(columns=columns).save(scratch)
        checkpoints.remove()
        log.info("wrote %s", output)
        if hint := few_rows_remark(trained.model):
            log.info(hint)
        if trained.comparison is None:
            log.warning("no row is in the test split, so there is no held-out score")
            return
        if page:
            from ceclcnn.reports.report import Results, render_report

            scored = trained.scored_model, trained.baseline, trained.scored_corpus
            page.write_bytes(
                render_report(Results.of(file.name, *scored, trained.comparison)).encode()
            )
        page_file.close()  # before printing, which a reader such as `head` may cut short
        print_scores(trained.scored_model, trained.comparison, held_out=True, as_json=json)
        if not json:
            print(f"\n{trained.what_was_learnt}")
