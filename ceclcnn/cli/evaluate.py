"""`ceclcnn evaluate`."""

from dataclasses import fields
from typing import Any

from ceclcnn.cli.field_options import options_from
from ceclcnn.cli.options import Device, Json, LabelledFile, ModelFile, Report, command
from ceclcnn.errors import CeclcnnError
from ceclcnn.outputs import is_page, refuse_to_overwrite, write_text
from ceclcnn.table_options import LabelledOptions


@options_from("table", fields(LabelledOptions))
def evaluate(
    *,
    model: ModelFile,
    file: LabelledFile,
    table: dict[str, Any],
    report: Report = None,
    json: Json = False,
    device: Device = None,
) -> None:
    """Score a model on every row of a labelled file."""
    with command():
        from ceclcnn.analysis.comparison import compare
        from ceclcnn.cli.display import print_scores
        from ceclcnn.model import Model
        from ceclcnn.sources.corpus import normalised
        from ceclcnn.tables.batches import file_name
        from ceclcnn.tables.labelled import read_labelled

        refuse_to_overwrite(report, model, file, unless=is_page)
        trained = Model.load(model, device)
        rows = read_labelled(file, LabelledOptions(**table), trained)
        if ("labels" in rows) != trained.several_labels:
            kinds = ("several labels", "one label")[:: 1 if trained.several_labels else -1]
            raise CeclcnnError("the model gives a text {}, but the file gives {}".format(*kinds))
        corpus = normalised(rows).assign(split="test")
        try:
            comparison = compare(trained, None, corpus)
        except CeclcnnError as error:
            raise CeclcnnError(f"{file_name(file)}: {error}") from None
        if report:
            from ceclcnn.reports.report import Results, render_report

            write_text(
                report, render_report(Results.of(file.name, trained, None, corpus, comparison))
            )
        print_scores(trained, comparison, held_out=False, as_json=json)
