"""`ceclcnn evaluate`."""

from ceclcnn.cli.options import (
    Device,
    Encoding,
    Format,
    Json,
    LabelColumn,
    LabelledFile,
    ModelFile,
    Report,
    TextColumn,
    command,
    refuse_to_overwrite,
)
from ceclcnn.errors import CeclcnnError


def evaluate(
    model: ModelFile,
    file: LabelledFile,
    text_column: TextColumn = "text",
    label_column: LabelColumn = "label",
    report: Report = None,
    json: Json = False,
    device: Device = None,
    encoding: Encoding = None,
    format: Format = None,
) -> None:
    """Score a model on every row of a labelled file."""
    with command():
        from ceclcnn.analysis.comparison import compare
        from ceclcnn.cli.display import print_scores
        from ceclcnn.model import Model
        from ceclcnn.outputs import write_text
        from ceclcnn.sources.corpus import normalised
        from ceclcnn.tables import file_name, read_labelled

        refuse_to_overwrite(report, model, file)
        trained = Model.load(model, device)
        rows = read_labelled(
            file,
            text_column=text_column,
            label_column=label_column,
            split_column="",
            encoding=encoding,
            format=format,
        )
        corpus = normalised(rows).assign(split="test")
        try:
            comparison = compare(trained, None, corpus)
        except CeclcnnError as error:
            raise CeclcnnError(f"{file_name(file)}: {error}") from None
        print_scores(trained, comparison, held_out=False, as_json=json)
        if report:
            from ceclcnn.reports.report import Results, render_report

            write_text(report, render_report(Results.of(file.name, trained, corpus, comparison)))
